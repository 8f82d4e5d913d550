import pytest

from tests.support.crowd import job_of, with_questions


@pytest.fixture
def study(new_study):
    return with_questions(new_study(120))


@pytest.fixture
def job(study):
    return job_of(study)
