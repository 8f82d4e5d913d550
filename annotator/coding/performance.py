"""How each coder works: pace, accuracy on tests, agreement with the others, and use of the categories."""

import numpy as np
import pandas as pd

from annotator.coding.crowd.accuracy import test_accuracy
from annotator.common.plurals import counted
from annotator.core import coders, codings, labels
from annotator.core.codebook import Variable
from annotator.core.study import Study, cached_per_revision
from annotator.files.names import distinct

FEWEST_ITEMS = 10  # Nobody is flagged on less.
FASTEST_SECONDS = 1.0
FASTEST_SHARE = 1 / 3  # of the typical coder's median
ONE_ANSWER = 0.95
OTHERS_VARY = 0.80
MOST_CATEGORIES = 25
FLAGGED_WORK = {"speeding": "came unusually fast", "one answer": "are nearly always the same"}


def _against_others(rows: pd.DataFrame) -> pd.DataFrame:
    """For each blind coding: how many other people coded the item, and how many of them alike."""
    people = (coders.is_person(rows["role"]) & ~rows["set_aside"] & rows["blind"]).astype(int)
    answer = pd.factorize(rows["label"])[0]
    return pd.DataFrame(
        {
            "others": people.groupby(rows["item"]).transform("sum") - people,
            "alike": people.groupby([rows["item"], answer]).transform("sum") - people,
        }
    ).mul(rows["blind"], axis=0)


def _one_answer(rows: pd.DataFrame) -> pd.Series:
    """Whether a coder nearly always gives one answer where the others, on the same items or else overall, do not."""
    answer = pd.Series(pd.factorize(rows["label"])[0], index=rows.index)
    own = answer.groupby([rows["coder_id"], answer]).transform("size")
    total = answer.groupby(rows["coder_id"]).transform("size")
    usual = rows[own >= ONE_ANSWER * total].assign(
        elsewhere=(answer.groupby(answer).transform("size") - own) / (len(rows) - total).replace(0, np.nan)
    )
    sums = usual.groupby("coder_id").agg(
        alike=("alike", "sum"), others=("others", "sum"), elsewhere=("elsewhere", "first")
    )
    expected = (sums["alike"] / sums["others"]).where(sums["others"] >= FEWEST_ITEMS, sums["elsewhere"])
    return expected < OTHERS_VARY


@cached_per_revision
def performance(study: Study, variable: Variable) -> pd.DataFrame:
    """A row for each coder, those set aside too, indexed by their id.

    Columns: coder, role, flags, items, passed (skips and "unsure"), seconds (the median), tests,
    test_accuracy, agreement (the share of pairs with another person that are alike), set_aside, and
    the share of the coder's answers in each category, or in the commonest of a large codebook.
    """
    table = pd.DataFrame(coders.every(study), columns=["id", "name", "role", "set_aside"]).set_index("id")
    acts = codings.latest_answers(study, variable, models=True)
    acts = acts[~acts["round_kind"].isin(["practice", "adjudication"]) & (acts["draw"] != "test")]
    acts = acts.drop_duplicates(["item", "coder_id"], keep="last")
    rows = acts[acts["state"] == "coded"]
    rows = rows.join(_against_others(rows))
    by_coder, tests = rows.groupby("coder_id"), test_accuracy(study).set_index("coder_id")
    table = table.rename(columns={"name": "coder"}).assign(
        items=by_coder.size(),
        passed=acts["state"].isin(["unsure", "skipped"]).groupby(acts["coder_id"]).sum(),
        seconds=acts.groupby("coder_id")["seconds"].median(),
        tests=tests["tests"],
        test_accuracy=tests["correct"] / tests["tests"],
        agreement=by_coder["alike"].sum() / by_coder["others"].sum(),
    )
    counts = ["items", "passed", "tests"]
    table = table.astype(dict.fromkeys([*counts, "test_accuracy", "agreement"], float))
    table[counts] = table[counts].fillna(0).astype(int)
    enough = table["items"] >= FEWEST_ITEMS
    limit = np.fmax(FASTEST_SECONDS, FASTEST_SHARE * table.loc[enough, "seconds"].median())
    flags = {
        "speeding": table["seconds"] < limit,
        "one answer": _one_answer(rows).reindex(table.index, fill_value=False),
    }
    raised = pd.DataFrame(flags).to_numpy(dtype=bool) & enough.to_numpy()[:, None]
    table.insert(2, "flags", [", ".join(np.array(list(flags))[row]) for row in raised])
    table["set_aside"] = table.pop("set_aside")
    use = pd.DataFrame(
        labels.indicators(variable, rows["label"]), columns=distinct(variable.names, table.columns)
    )
    use = use.loc[:, use.sum().rank(method="first", ascending=False) <= MOST_CATEGORIES]
    return table.join(use.groupby(rows["coder_id"].to_numpy()).mean())


def flagged(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["flags"] != ""]


def summary(table: pd.DataFrame, variable: Variable) -> str:
    people = table[coders.is_person(table["role"]) & (table["items"] + table["passed"] > 0)]
    suspects = flagged(people[~people["set_aside"]])
    said = (
        f"{counted(len(people), 'coder')} {'has' if len(people) == 1 else 'have'} worked on {variable.name}."
    )
    if suspects.empty:
        others = ", apart from those whom you have set aside" * bool(len(flagged(people)))
        return f"{said} Nobody is flagged for coding too fast or for always giving one answer{others}."
    for flag, work in FLAGGED_WORK.items():
        if names := suspects.loc[suspects["flags"].str.contains(flag), "coder"].tolist():
            more = f" and {len(names) - 5:,} more" if len(names) > 5 else ""
            said += f" The answers of {', '.join(names[:5])}{more} {work}."
    return f"{said} Read some of them before you rely on them."


def matching(table: pd.DataFrame, name: str, role: str | None) -> pd.DataFrame:
    """The coders whose name holds `name`, of one role or of any."""
    named = table[table["coder"].str.contains(name, case=False, regex=False)]
    return named[named["role"] == role] if role else named
