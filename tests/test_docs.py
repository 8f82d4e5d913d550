"""The manual says what is so: its commands run, its links lead somewhere, and it covers every command."""

import re

import httpx
import pytest

from annotator.core.codebook import file
from annotator.server import manual
from app import MENU
from intercoder.cli import main
from tests.support.harness import CHECKOUT
from tests.support.manual import DOCS, PAGES, TEXT, released, shown

# tests/rollcall has the vote files for that page.
RUNNABLE = [page for page in PAGES if shown(page) and page != DOCS / "rollcalls.md"]


def name(page):
    return page.relative_to(CHECKOUT).as_posix()


TODAY = {name(page): shown(page) for page in RUNNABLE}
RELEASED = {f"0.1.0 {page}": lines for page, lines in released().items() if lines not in TODAY.values()}


@pytest.mark.parametrize("page", TODAY | RELEASED)
def test_the_commands_run(page, sample, cli, tmp_path, monkeypatch):
    """In order, in a folder with the sample study."""
    monkeypatch.chdir(tmp_path)
    for command in (TODAY | RELEASED)[page]:
        if command[0] in ("serve", "demo"):  # They run until stopped, and other tests start them.
            main.commands[command[0]].make_context(command[0], command[1:])
        else:
            cli(*command)


def test_every_command_is_in_the_reference():
    reference = TEXT[DOCS / "command-line.md"]
    assert [command for command in main.commands if f"`{command}" not in reference] == []


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    def exists(name, anchor):
        target = (page.parent / name).resolve() if name else page
        return target.exists() and (not anchor or f'id="{anchor}"' in manual.render(TEXT[target]))

    links = re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", TEXT[page])
    assert [link for link in links if not exists(*link)] == []


def test_the_example_codebook_loads(study):
    (example,) = re.findall(r"```yaml\n(.*?)```", TEXT[DOCS / "reference" / "codebook.md"], re.S)
    assert [variable.name for variable in file.load(study, example).asked] == ["topic", "spending"]


def test_the_schema_page_names_every_table(study):
    page = TEXT[DOCS / "study-file.md"]
    assert [table for table in study.db.table_names() if f"`{table}`" not in page] == ["sqlite_sequence"]


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_the_source_files_that_a_page_names_exist(page):
    paths = re.findall(r"`((?:annotator|benchmarks|db|intercoder|learner|pages|tests)/[\w/.]*)`", TEXT[page])
    assert [path for path in paths if not (CHECKOUT / path).exists()] == []


def test_every_screen_has_its_page_of_the_manual(server):
    for page in {"README", *(screen.manual for area in MENU for screen in area.screens)}:
        assert "<h1" in httpx.get(manual.address(server.url, page)).text, page
    assert httpx.get(f"{server.url}/manual/app.py").status_code == 404
    assert httpx.get(f"{server.url}/manual/..%2Fapp.py").is_client_error
