"""Votes in a study: each is an item, and its official result is an expert's coding."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from annotator.common.errors import UserError
from annotator.core import codebook, codings, items, labels, sample
from annotator.core.codebook import Category, Variable
from annotator.core.study import Study, cached_per_revision
from annotator.files.names import listed
from annotator.rollcall.outcomes import FAIL, PASS, official
from annotator.rollcall.wording import wording

CODER = "Official result"
OUTCOME = Variable(
    "outcome",
    categories=(
        Category(PASS, "The measure got the majority that it needed."),
        Category(FAIL, "It did not."),
    ),
    question="Did the measure pass?",
)


def outcome_variable(study: Study) -> Variable | None:
    """The variable of a pass and a fail: by its categories' names, or by its own with yes and no or 1 and 0."""
    for variable in codebook.current(study).asked:
        plainly = variable.name == OUTCOME.name or any(PASS in name.lower() for name in variable.names)
        if (
            plainly
            and not variable.multi
            and sorted(official(n) or "" for n in variable.names) == [FAIL, PASS]
        ):
            return variable
    return None


def add_votes(study: Study, votes: pd.DataFrame, files: Sequence[Path]) -> str:
    """Store `Reading.votes`, all or nothing, and say how many were new."""
    with study.write():
        # A text that an ordinary import stored with its printer's marks is still the same text.
        rows = items.as_stored(study, votes.drop(columns="outcome"), lambda old, new: wording(old) == new)
        added = items.add_items(study, rows, listed([file.name for file in files], 3))
        book = codebook.current(study)
        if not outcome_variable(study):
            if any(variable.name.casefold() == OUTCOME.name for variable in book.variables):
                raise UserError("The study has a variable outcome with other categories; rename it first.")
            codebook.save(study, replace(book, variables=(*book.variables, OUTCOME)))
        variable = outcome_variable(study)
        assert variable is not None
        names = {official(name): name for name in variable.names}
        results = pd.DataFrame({"item_id": votes["id"], "label": votes["outcome"].map(names)})
        codings.add_codings(study, variable, results.assign(coder=CODER, role="expert"))
        # Where every item has its result the study is a census, on which the Model page can rest its figures.
        if items.corpus(study).isin(labels.settled(study, variable).index).all():
            sample.declare(study, items.every(study).tolist())
    return f"Votes added: {added.added:,}; already there: {added.already_there:,}."


@cached_per_revision
def stored_votes(study: Study) -> pd.DataFrame:
    """The items that have an outcome and a text, with the columns of `Reading.votes`. Empty if there are none."""
    variable = outcome_variable(study)
    known = labels.settled(study, variable) if variable else pd.Series([], dtype=object)
    rows = items.table(study, known.index.tolist()).assign(outcome=known.map(official).astype("str"))
    return rows[rows["text"].str.strip() != ""].reset_index(drop=True)


def votes(study: Study) -> pd.DataFrame:
    """What models get: `stored_votes` without printer's marks, which an ordinary import leaves in."""
    rows = stored_votes(study)
    return rows.assign(text=rows["text"].map(wording))
