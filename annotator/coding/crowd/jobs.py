"""A crowd job: one public link, and the path that its workers take."""

import dataclasses
import functools
import json
import secrets
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import parse_qs, quote, urlsplit

from annotator.coding.crowd import questions
from annotator.coding.queue import new_items
from annotator.common.errors import UserError
from annotator.core import plan as planning
from annotator.core.language import translatable, translator
from annotator.core.plan import CodingPlan
from annotator.core.study import Study
from db import crowd as stored

CONSENT = translatable("""You are invited to read short texts and sort them into categories for a research study.

We store your worker id, your answers and the time that they take. Some texts have a known answer, and \
we use those to check the work.

Taking part is voluntary, and you can stop at any time. To have your data erased, write to the \
researcher through the platform on which you found this task.""")


@dataclass(frozen=True)
class CrowdJob:
    name: str = "Crowd job"
    most_workers: int = 20
    items_each: int = 50  # hidden test questions included
    practice: int = 4
    test_size: int = 8
    threshold: float = 0.7
    test_every: int = 10  # one item in so many is a hidden test question; 0 for none
    consent: str = CONSENT
    background: str = ""  # a question a line, with any choices after it: "Age? | under 40 | 40 or over"
    code: str = ""  # empty: the `cc` of the return address, else a code of the worker's own
    return_url: str = ""
    early_code: str = ""  # these two are for workers whose path ends early
    early_url: str = ""
    open: bool = True
    id: int = 0  # 0 until it is saved
    token: str = ""

    @property
    def hidden_questions(self) -> int:
        return -(-self.items_each // self.test_every) if self.test_every else 0

    @property
    def questions_needed(self) -> int:
        """A worker meets no question twice, so the second attempt has questions of its own."""
        return self.practice + 2 * self.test_size + self.hidden_questions

    @property
    def background_questions(self) -> dict[str, list[str]]:
        """The choices by question; none where the worker types the answer."""
        lines = ([part.strip() for part in line.split("|")] for line in self.background.splitlines())
        return {question: list(filter(None, choices)) for question, *choices in lines if question}

    def farewell(self, ending: str, own_code: str) -> tuple[str, str]:
        """The completion code, and the address to return to if there is one, with the code filled in."""
        code, url = (
            (self.code, self.return_url) if ending == "finished" else (self.early_code, self.early_url)
        )
        code = code or parse_qs(urlsplit(url).query).get("cc", [own_code])[0].replace("{code}", own_code)
        return code, url.replace("{code}", quote(code, safe=""))


@functools.lru_cache(maxsize=32)
def _parsed(id: int, token: str, document: str) -> CrowdJob:
    return CrowdJob(**json.loads(document) | {"id": id, "token": token})


def _find(study: Study, **equal: Any) -> list[CrowdJob]:
    return [_parsed(*row) for row in stored.jobs(study.db, **equal)]


def every(study: Study) -> list[CrowdJob]:
    return _find(study)


def numbered(study: Study, id: int) -> CrowdJob:
    return _find(study, id=id)[0]


def with_token(study: Study, token: str) -> CrowdJob | None:
    return next(iter(_find(study, token=token)), None)


def suggested(study: Study) -> CrowdJob:
    """A new job with as much of the usual practice and testing as the study has questions for."""
    job = CrowdJob(name=f"Job {len(every(study)) + 1}", consent=translator(study)(CONSENT))
    pool = len(questions.usable(study))
    smaller = [replace(job, practice=practice, test_size=size) for practice, size in ((3, 6), (2, 4), (2, 0))]
    untested = replace(job, practice=0, test_size=0, test_every=0)
    return next(each for each in (job, *smaller, untested) if each.questions_needed <= pool)


def shortage(study: Study, job: CrowdJob) -> str:
    """Why the job cannot take workers with today's test questions, or "" if it can."""
    pool = len(questions.usable(study))
    if pool >= job.questions_needed:
        return ""
    return (
        f"This job needs {job.questions_needed} test questions and the study has {pool} in use; make more, "
        "or ask for less practice and testing."
    )


def problems(study: Study, job: CrowdJob) -> list[str]:
    """What would turn a worker away or leave them without work, for the lead to mend before paying anyone."""
    found, plan = [shortage(study, job)], study.load(CodingPlan)
    if plan.state != "open":
        found.append(f"Coding is {plan.state}, so nobody can start; open it on the Team page.")
    if not planning.waiting(study)[1] and not new_items.may_open_more(study, plan, expert=False):
        found.append(
            "No items are left for workers. Ask for non-experts under Who codes what on the Team page."
        )
    return list(filter(None, found))


def _check(job: CrowdJob) -> None:
    if not job.name.strip() or not job.consent.strip():
        raise UserError("A job needs a name and a consent text.")
    if min(job.most_workers, job.items_each) < 1 or min(job.practice, job.test_size, job.test_every) < 0:
        raise UserError("A job needs at least one worker and one item each, and no number is negative.")
    if job.test_every == 1:
        raise UserError("If every item were a test question no work would get done; use one in 2 or more.")
    if not 0 <= job.threshold <= 1:
        raise UserError("The pass mark is a share between 0 and 1.")
    for url in filter(None, (job.return_url, job.early_url)):
        try:
            parts = urlsplit(url)
        except ValueError:
            parts = urlsplit("")
        if parts.scheme not in ("http", "https") or not parts.netloc:
            raise UserError(f"{url} is not a web address; paste the whole of it, from https:// on.")


def _document(job: CrowdJob) -> str:
    values = {name: value for name, value in dataclasses.asdict(job).items() if name not in ("id", "token")}
    return json.dumps(values, ensure_ascii=False)


def save(study: Study, job: CrowdJob) -> CrowdJob:
    """Store a new job, or changes to one. Workers who are under way meet them at their next step."""
    _check(job)
    with study.write() as db:
        if any(other.name == job.name and other.id != job.id for other in every(study)):
            raise UserError(f"There is a job called {job.name} already; choose another name.")
        if job.open and (problem := shortage(study, job)):
            raise UserError(problem)
        if job.id:
            stored.update_job(db, job.id, _document(job))
        return numbered(study, job.id or stored.add_job(db, secrets.token_urlsafe(12), _document(job)))


def link(study: Study, job: CrowdJob, base_url: str) -> str:
    return f"{base_url.rstrip('/')}/work/{quote(study.name, safe='')}/{job.token}"


def prolific_link(study: Study, job: CrowdJob, base_url: str) -> str:
    """The link with the placeholders that Prolific fills in for each participant."""
    return link(study, job, base_url) + "?PROLIFIC_PID={{%PROLIFIC_PID%}}&SESSION_ID={{%SESSION_ID%}}"
