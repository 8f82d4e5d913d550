import io

import pandas as pd
import pytest

import intercoder


@pytest.mark.parametrize("name", ["reliability", "compare"])
def test_the_table_and_notes_are_the_commands(sample, cli, name):
    printed = cli(name, sample.path, "--format", "csv")
    with intercoder.open(sample.path) as study:
        table = getattr(study, name)()
    expected = pd.read_csv(io.StringIO(printed.stdout))
    assert list(table) == list(expected)
    assert table["value"].tolist() == pytest.approx(expected["value"].tolist(), nan_ok=True)
    assert table.attrs["notes"] and all(note in printed.stderr for note in table.attrs["notes"])


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("reliability", {"coder": "Nobody"}, "no coder Nobody"),
        ("reliability", {"level": "rough"}, "no level rough"),
        ("compare", {"draw": "best"}, "no codings of the draw best"),
        ("compare", {"crowd_rate": -1}, "from 0 upwards"),
        ("compare", {"train": True, "repeats": 0}, "1 to 30 times"),
    ],
)
def test_a_mistake_is_named(sample, name, options, words):
    with intercoder.open(sample.path) as study, pytest.raises(intercoder.UserError, match=words):
        getattr(study, name)(**options)
