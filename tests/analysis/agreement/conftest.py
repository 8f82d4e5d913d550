import io

import pandas as pd
import pytest

from annotator.core import codebook, coders, items, rounds
from db import assignments
from db import codings as stored

TONES = {"g": "good", "b": "bad", "m": "mixed"}


@pytest.fixture
def code():
    """Stores one coder's answers on the items from `start` on: g, b or m for a tone, ? unsure, a dot none."""

    def store(study, name, role, answers, start=0, draw="imported", blind=True, round=None):
        variable, coder = codebook.variable(study), coders.add(study, name, role)
        numbers, version = items.corpus(study), codebook.current(study).version
        rows = [
            stored.CodingRow(
                int(numbers[place]),
                coder.id,
                (round or rounds.current(study)).id,
                variable.id,
                "unsure" if answer == "?" else "coded",
                "" if answer == "?" else variable.value(answer if variable.multi else TONES[answer]),
                draw,
                version,
                blind=blind,
            )
            for place, answer in enumerate(answers, start)
            if answer != "."
        ]
        with study.write() as db:
            stored.add(db, rows)
            assignments.put(db, [(row.round_id, row.item_id, row.coder_id, draw) for row in rows], "coded")

    return store


@pytest.fixture
def printed(cli):
    """The rows that a command prints as CSV."""

    def rows(*arguments):
        table = pd.read_csv(io.StringIO(cli(*arguments, "--format", "csv").stdout), dtype={"category": str})
        return table.assign(category=table["category"].fillna(""))

    return rows
