"""What holds for the whole Python interface. Each area's methods have tests of their own."""

import inspect
import keyword
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import click
import nbformat
import pandas as pd
import pytest
from nbclient import NotebookClient

import intercoder
from intercoder.cli import main
from tests.support.harness import CHECKOUT
from tests.support.manual import DOCS, TEXT

WITHOUT_A_STUDY = {"demo", "owner-link", "serve", "simulate"}
ONLY_FOR_TERMINALS = {"format", "yes"}


def every_command(group=main, prefix=""):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from every_command(command, f"{name}_")
        elif name not in WITHOUT_A_STUDY:
            yield prefix + name, command


def in_python(name):
    name = name.removeprefix("--").replace("-", "_")
    return f"{name}_" if keyword.iskeyword(name) else name


COMMANDS = {in_python(name): command for name, command in every_command()}


def run_python(code, folder):
    environment = os.environ | {"PYTHONPATH": str(CHECKOUT)}
    return subprocess.run(
        [sys.executable, "-c", code], cwd=folder, env=environment, capture_output=True, text=True
    )


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_has_a_documented_method_with_its_options_as_keywords(name):
    method = getattr(intercoder.Study, name)
    options = [option for option in COMMANDS[name].params if isinstance(option, click.Option)]
    wanted = {in_python(max(option.opts, key=len)) for option in options} - ONLY_FOR_TERMINALS
    if name in (
        "rollcall_evaluate",
        "rollcall_score",
    ):  # These read votes from files where there is no study.
        wanted -= {"text", "outcome", "bill_id", "all_votes"}
    assert wanted - set(inspect.signature(method).parameters) == set()
    assert method.__doc__
    assert f"`{name}(" in TEXT[DOCS / "python.md"]


def test_importing_loads_no_heavy_library(tmp_path):
    code = (
        "import sys, intercoder; print(*{'numpy', 'pandas', 'streamlit', 'sqlite_utils'} & set(sys.modules))"
    )
    done = run_python(code, tmp_path)
    assert (done.returncode, done.stdout.strip()) == (0, "")


@pytest.mark.parametrize("file", ["db.py", "learner.py", "annotator/__init__.py"])
def test_a_users_file_with_a_packages_name_is_named_and_not_run(file, tmp_path):
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).write_text("print('ran')")
    done = run_python("import intercoder", tmp_path)
    assert done.stdout == "" and str(tmp_path / file) in done.stderr and "Rename it" in done.stderr


def test_a_folder_of_data_named_db_is_no_obstacle(tmp_path):
    (tmp_path / "db").mkdir()
    assert run_python("import intercoder; intercoder.create('db/a.db').close()", tmp_path).returncode == 0


def test_mistakes_raise_the_one_error(tmp_path):
    with pytest.raises(intercoder.UserError, match="no study"):
        intercoder.open(tmp_path / "absent.db")
    with intercoder.create(tmp_path / "a.db") as study, pytest.raises(intercoder.UserError, match="exists"):
        intercoder.create(study.path)
    with pytest.raises(intercoder.UserError, match="is closed"):
        study.labels()


def test_editing_a_table_changes_nothing_else(sample):
    with intercoder.open(sample.path) as study:
        for method in (study.labels, study.reliability):
            table = method()
            before = table.copy(deep=True)
            table.iloc[:, 0] = "edited"
            table.drop(columns=table.columns[-1], inplace=True)
            pd.testing.assert_frame_equal(method(), before)


def test_the_notebook_finds_the_shares_that_it_made_up(tmp_path, monkeypatch):
    notebook = nbformat.read(DOCS / "examples" / "from-a-dataframe.ipynb", as_version=4)
    checks = """
alpha = agreement.query("statistic == 'alpha' and coders == 'all'")["value"].iloc[0]
assert 0.75 < alpha < 1, alpha
found = shares.query("method == 'corrected' and category == 'praise'").set_index("group")
for party, truth in (posts["tone"] == "praise").groupby(posts["party"]).mean().items():
    assert found.at[party, "low"] < truth < found.at[party, "high"]
assert predictions["label"].tolist() == ["praise", "blame"]
"""
    notebook.cells.append(nbformat.v4.new_code_cell(checks))
    monkeypatch.setenv("PYTHONPATH", str(CHECKOUT))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    assert len(list(tmp_path.glob("*/tone.db"))) == 1


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed.")
def test_the_r_example_reads_the_shares(sample, tmp_path, monkeypatch):
    (example,) = re.findall(r"```r\n(.*?)```", TEXT[DOCS / "python.md"], re.S)
    (tmp_path / "example.R").write_text(example + '\ncat("\\n", sum(corrected$share), "\\n")')
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    done = subprocess.run(["Rscript", "example.R"], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert float(done.stdout.split()[-1]) == pytest.approx(1, abs=0.01)
