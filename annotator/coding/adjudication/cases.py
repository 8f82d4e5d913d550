"""The lists of items that a lead may have to decide, and the answers to show beside each."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from annotator.coding.llm.disputes import disputed
from annotator.core import codebook, coders, codings, evidence, items, labels, sample
from annotator.core.codebook import Variable
from annotator.core.codebook.model import Label, label_text
from annotator.core.study import Study, cached_per_revision
from annotator.model.training import predictions
from learner.evaluation.metrics import decide

LISTS = {
    "open": "Without a label",
    "disagreements": "Disagreements",
    "unsure": "Unsure",
    "notes": "Notes",
    "doubted": "Doubted by the classifier",
    "disputed": "Disputed by an LLM",
    "decided": "Decided",
}
MOST_DOUBTED = 50
HEADER = ["Coder", "Role", "Answer", "Note"]


@dataclass(frozen=True)
class AnswerTable:
    rows: list[list[str]]  # a header, everyone's answer, and the label as it stands
    passages: list[tuple[int, int]] = field(default_factory=list)  # all that the coders selected as evidence
    chosen: list[int] = field(default_factory=list)  # their categories, which a long list offers first


@cached_per_revision
def _from_codings(study: Study, variable: Variable) -> dict[str, pd.Index]:
    rows = codings.answers(study, variable)
    found = labels.labels(study, variable)
    decided = found.index[found["source"] == "lead"]
    sampled, ruled_out = sample.members(study), labels.ruled_out(study, variable)

    def undecided(listed: pd.Series | pd.Index) -> pd.Index:
        """Sampled items first, because the findings wait for them."""
        left = pd.Index(listed).unique().difference(decided).difference(ruled_out)
        return left[np.argsort(~left.isin(sampled), kind="stable")]

    passed = pd.Index(rows.loc[rows["state"].isin(["unsure", "skipped"]), "item"])
    if (called := labels.called_for(study, variable)) is not None:
        # The earlier variable's label may call for a question that none of the item's coders was asked.
        passed = passed.append(called.index[called])
    passed = passed.difference(found.index)
    return {
        "open": undecided(found.index[found["source"] == "tie"].append(passed)),
        "disagreements": undecided(found.index[~(found["agreement"] == 1)]),
        "unsure": undecided(rows.loc[rows["state"] == "unsure", "item"]),
        "notes": undecided(rows.loc[rows["note"] != "", "item"]),
        "decided": decided,
    }


def doubted_labels(study: Study, variable: Variable) -> pd.DataFrame:
    """Labels that the cross-fitted model finds less likely than another, the least likely first.

    Indexed by `item`. Columns: label, probability (the model's, of that label), prediction. The random
    sample is left out: correcting just the labels that the model disputes there would flatter its score.
    """
    found = labels.labels(study, variable).drop(sample.members(study), errors="ignore")
    known = found.loc[found["label"].notna() & (found["source"] != "lead"), "label"]
    latest = predictions.latest(study, variable)
    if latest is None:
        return pd.DataFrame({"label": [], "probability": [], "prediction": []})
    chances = latest.probabilities.loc[known.index].to_numpy()
    given, predicted = labels.indicators(variable, known), decide(chances, variable.multi, latest.shares)
    if variable.multi:
        support, doubted = np.where(given, chances, 1 - chances).min(axis=1), (predicted != given).any(axis=1)
    else:
        support, doubted = chances[given], chances[given] < chances[predicted]
    differing = np.flatnonzero(doubted)
    rows = differing[np.argsort(support[differing], kind="stable")[:MOST_DOUBTED]]
    return pd.DataFrame(
        {
            "label": known.iloc[rows].map(label_text),
            "probability": support[rows],
            "prediction": [label_text(label) for label in labels.from_indicators(variable, predicted[rows])],
        }
    )


def cases(study: Study, variable: Variable) -> dict[str, pd.Index]:
    """The items of each of LISTS that applies to the variable, in the order to go through them."""
    found = _from_codings(study, variable)
    if variable.categorical:
        found = found | {"doubted": doubted_labels(study, variable).index}
        if not all(coder.person for coder in coders.every(study)):
            found["disputed"] = disputed(study, variable).index
    return {kind: found[kind] for kind in LISTS if kind in found}


def follow_ups(study: Study, variable: Variable) -> dict[str, int]:
    """By name, how many items lack a label on each variable that is asked only after certain answers to this one."""
    book = codebook.current(study)
    later = [each for each in book.asked if (rule := book.condition(each)) and rule.parent.id == variable.id]
    return {each.name: count for each in later if (count := len(_from_codings(study, each)["open"]))}


def answer_tables(study: Study, variable: Variable, kind: str, shown: list[int]) -> dict[int, AnswerTable]:
    """What a lead sees beside each of these items of one of LISTS."""
    tables = {item: AnswerTable([HEADER + ["Evidence"] * variable.evidence]) for item in shown}

    def add(item: int, *cells: str) -> None:
        rows = tables[item].rows
        rows.append([*cells, "", ""][: len(rows[0])])

    rows = codings.answers(study, variable)
    rows = rows[rows["item"].isin(shown)].sort_values("expert", ascending=False, kind="stable")
    for row, text in zip(rows.itertuples(), items.texts(study, rows["item"]), strict=True):
        passages = evidence.passages(row.evidence, text)
        tables[row.item].passages.extend(passage[:2] for passage in passages)
        if row.state == "coded" and variable.categorical:
            chosen = tables[row.item].chosen
            chosen += [id for id in variable.category_ids(variable.value(row.label)) if id not in chosen]
        answer = _said(row.label) if row.state == "coded" else f"({row.state})"
        add(
            row.item,
            row.coder,
            row.role if row.expert else "non-expert",
            answer,
            row.note,
            " … ".join(each.words for each in passages),
        )
    if kind == "doubted":
        for row in doubted_labels(study, variable).loc[lambda found: found.index.isin(shown)].itertuples():
            chance = f"It gives the label a probability of {row.probability:.2f}."
            add(row.Index, "The classifier's prediction", "", row.prediction, chance)
    if kind == "disputed":
        for row in disputed(study, variable).loc[lambda found: found.index.isin(shown)].itertuples():
            sure = "" if pd.isna(row.confidence) else f" (confidence {row.confidence:.2f})"
            add(row.Index, row.coder, "LLM", _said(row.answer) + sure, row.reason)
    found = labels.labels(study, variable)
    for row in found[found.index.isin(shown)].itertuples():
        add(row.Index, "Label now", "", "(tie)" if row.source == "tie" else _said(row.label))
    return tables


def _said(label: Label) -> str:
    return label_text(label) or "(none apply)"
