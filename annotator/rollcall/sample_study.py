"""A second sample study, of made-up votes: bills among the first one's posts would spoil its shares."""

import random
from pathlib import Path

import pandas as pd

from annotator.core.study import About, Study
from annotator.demo.posts import phrases
from annotator.rollcall import store
from annotator.rollcall.outcomes import FAIL, PASS

FILE_NAME = "sample-votes.db"
VOTES, PASSING, TYPICAL = 160, 0.65, 0.78  # the last is the share of clauses that suit the outcome


def sample_votes(folder: Path) -> Path:
    """The sample of votes in this folder, made if it is absent."""
    path = folder / FILE_NAME
    if not path.exists():
        with Study.creating(path, About("Sample study: roll calls", made_up=True)) as study:
            store.add_votes(study, _votes(random.Random(7)), [Path("made-up votes")])
    return path


def _votes(chance: random.Random) -> pd.DataFrame:
    clauses, world, rows = phrases("bills"), phrases("phrases"), []
    for number in range(1, VOTES + 1):
        passed = chance.random() < PASSING
        agency, about = chance.choice(list(world["agencies"].items()))
        kinds = ["popular" if passed == (chance.random() < TYPICAL) else "divisive" for _ in range(3)]
        text = " ".join(
            [
                "A bill on {matter} in {place}.",
                *(chance.choice(clauses[kind]) for kind in (*kinds, "neutral")),
            ]
        ).format(
            agency=agency,
            matter=chance.choice(about["work"]),
            place=chance.choice(world["places"]),
            number=chance.randrange(30, 365),
            small=chance.randrange(2, 9),
        )
        rows.append((f"vote-{number:03}", text, PASS if passed else FAIL, f"bill-{number}"))
    return pd.DataFrame(rows, columns=["id", "text", "outcome", "bill_id"])
