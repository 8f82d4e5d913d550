"""Each category's share of each document: a speech, an article, a manifesto or a law."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from annotator.analysis.findings import wording
from annotator.analysis.findings.evidence import VariableEvidence
from annotator.analysis.findings.grouping import Grouping, grouped, suggested_column
from annotator.common.errors import UserError
from annotator.common.plurals import counted
from annotator.core import items
from annotator.core.study import Study, cached_per_revision
from annotator.files.names import find
from annotator.transfer.exporting.joining import with_user_columns
from learner.estimates.ratios import expected_shares

LAW_COLUMNS = ("law", "lawid", "act", "celex", "statute")
COLUMNS = (
    "document",
    *LAW_COLUMNS,
    "documentid",
    "doc",
    "docid",
    "speech",
    "speechid",
    "manifesto",
    "contract",
)


@dataclass(frozen=True)
class Nouns:
    """What a study's documents and their parts are called."""

    whole: str = "document"
    part: str = "item"


LAWS = Nouns("law", "provision")


def nouns(study: Study, column: str) -> Nouns:
    imported_as_laws = column == "document" and {"article", "part"} <= set(items.columns(study))
    return LAWS if imported_as_laws or find([column], LAW_COLUMNS) else Nouns()


def named_column(study: Study) -> str | None:
    """The column whose name says that it names documents, if there is one."""
    return find(items.columns(study), COLUMNS)


def usual_column(study: Study) -> str:
    """The column that most likely names the documents."""
    if not (columns := items.columns(study)):
        raise UserError(
            "This needs a column that names each item's document; import documents, or a table with one."
        )
    return named_column(study) or suggested_column(study) or columns[0]


@cached_per_revision
def shares(study: Study, known: VariableEvidence, category: str, column: str) -> pd.DataFrame:
    """A row a document: variable, category, document, items, coded, share, low, high.

    The share counts labels where there are any and the classifier's probabilities elsewhere.
    """
    cut, number = grouped(study, Grouping(column)), known.column(category)
    known.best_guess()  # Refuses a study that has neither a classifier nor all its labels.
    about = {"variable": known.variable.name, "category": known.variable.names[number], "document": cut.names}
    counts = {"items": cut.groups.sizes(), "coded": cut.groups.sums(known.evidence.labelled)}
    figures = dict(
        zip(("share", "low", "high"), expected_shares(known.evidence, number, cut.groups), strict=True)
    )
    columns = {name: each.astype(int) for name, each in counts.items()} | figures
    return pd.DataFrame(about | {name: each[:, 0] for name, each in columns.items()})


def table(study: Study, known: VariableEvidence, categories: Sequence[str], column: str) -> pd.DataFrame:
    """`shares` of these categories, with the user's columns that have one value in each document."""
    codes = grouped(study, Grouping(column)).groups.codes
    by_document = items.table(study, known.items).drop(columns=column).assign(id="", text="").groupby(codes)
    facts = by_document.first().loc[:, by_document.nunique().max() == 1]
    tables = [with_user_columns(shares(study, known, name, column), facts) for name in categories]
    return pd.concat(tables, ignore_index=True)


def headline(rows: pd.DataFrame, called: Nouns) -> str:
    """From one category's `shares`."""
    least, most = (rows.loc[place] for place in (rows["share"].idxmin(), rows["share"].idxmax()))
    share = f"the share of {called.part}s that are “{most['category']}”"
    if len(rows) == 1:
        return f"In {most['document']}, {share} is about {wording.percent(most['share'])}."
    ends = (f"{wording.percent(row['share'])} in {row['document']}" for row in (least, most))
    return f"Over {counted(len(rows), called.whole)}, {share} runs from {' to '.join(ends)}."


def rests_on(known: VariableEvidence, called: Nouns) -> str:
    if known.evidence.labelled.all():
        return f"Every {called.part} has a label, so the shares are counted and not estimated."
    return (
        f"These figures count people's labels where there are any. Elsewhere they rest on "
        f"{wording.predictions_used(known.machines)}. A single {called.whole} has too few sampled {called.part}s to "
        "correct those, so the intervals hold only as far as the predictions do, and the figures need not add up to "
        f"the corrected share. For a claim about many {called.whole}s together, use that share or a regression."
    )
