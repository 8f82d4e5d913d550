import pytest

from tests.support.harness import Server


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    """One server for the tests that leave it running. It backs up every half second."""
    folder = tmp_path_factory.mktemp("served")
    server = Server(folder)
    server.folder, server.environment = folder, {"INTERCODER_BACKUP_MINUTES": "0.008"}
    with server:
        yield server


@pytest.fixture
def served(new_study, shared_server, request):
    """A study of 2,000 items on that server. Deleting it afterwards ends its worker."""
    study = new_study(2000, f"{request.node.name}.db", shared_server.folder)
    yield study
    study.close()
    study.path.unlink(missing_ok=True)
