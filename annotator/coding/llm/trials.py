"""Trying a prompt on a few coded items before paying for the corpus.

The items lie outside the random sample, since a prompt that is tuned on the sample would flatter its own score.
"""

from dataclasses import dataclass, replace

import pandas as pd

from annotator.coding.llm import plans, prompts, replies, runs, versions
from annotator.coding.llm.plans import RunOptions, RunPlan
from annotator.coding.llm.replies import LlmAnswer
from annotator.common.errors import UserError
from annotator.common.plurals import counted
from annotator.common.progress import Progress, quiet
from annotator.core import codebook, coders, codings, items, labels, machines, sample
from annotator.core.codebook import Variable
from annotator.core.codebook.model import Label, label_text, normalised_name
from annotator.core.machines import PromptVersion
from annotator.core.study import Study, cached_per_revision
from db import machines as stored
from learner.intervals import wilson

SIZE = 40
NO_ANSWER = "(no answer)"
MOST_CANDIDATES = 2000
NO_ITEMS = (
    "A trial needs items that people have coded outside the random sample, because a prompt that is tuned on the "
    "sample would flatter its own score. Code a pilot or a few dozen more items first."
)


@dataclass(frozen=True, eq=False)
class Trial:
    """`scores` has a row for each version and variable, on the items that the `version` in question was tried on.

    Its columns are version, model, variable, items, agreement, low, high and unanswered. `answers` has version,
    variable, id, text, label (the people's), answer, same, confidence and reason.
    """

    version: PromptVersion
    scores: pd.DataFrame
    answers: pd.DataFrame

    @property
    def misses(self) -> pd.DataFrame:
        rows = self.answers[(self.answers["version"] == self.version.number) & ~self.answers["same"]]
        return rows.drop(columns=["version", "same"]).reset_index(drop=True)

    @property
    def summary(self) -> str:
        own = self.answers[self.answers["version"] == self.version.number]
        if own.empty:
            return f"Version {self.version.number} of {self.version.name} has not been tried yet."
        unit = "items" if own["variable"].nunique() == 1 else f"answers about {own['id'].nunique():,} items"
        return (
            f"Version {self.version.number} of {self.version.name} gave the same label as your coders on "
            f"{own['same'].sum():,} of {len(own):,} {unit} ({own['same'].mean():.0%})."
        )

    @property
    def comparisons(self) -> list[str]:
        """A sentence for each version and variable, where there are several."""
        return [
            f"Version {row.version} ({row.model}) on {row.variable}: {row.agreement:.0%} of {row.items:,} items "
            f"(95% interval {row.low:.0%} to {row.high:.0%})."
            for row in (self.scores.itertuples() if len(self.scores) > 1 else ())
        ]


def plan(study: Study, name: str, options: RunOptions) -> RunPlan:
    """Items that an earlier version was tried on come first, so that versions are compared on the same ones."""
    version, found = versions.current(study, name), candidates(study)
    found = found[[not prompts.quotes(version.prompt, text) for text in items.texts(study, found)]]
    if found.empty:
        raise UserError(NO_ITEMS)
    tried = [item for each in versions.of(study, name) for item in _replies(study, each, found)]
    found = found[found.isin(tried)].append(found[~found.isin(tried)])
    options = replace(options, limit=options.limit or SIZE)
    return plans.plan_for(study, version, options, found[: options.limit].tolist())


def shortfall(plan: RunPlan) -> str:
    """Why a trial has fewer texts than were asked for, or an empty string."""
    if len(plan.rows) >= (plan.options.limit or 0):
        return ""
    return (
        f"The trial has only {counted(len(plan.rows), 'text')}. It can use those on which your coders reached an "
        "answer outside the random sample, unless the prompt quotes them. Another pilot would give it more."
    )


def run(study: Study, name: str, options: RunOptions, progress: Progress = quiet) -> runs.LlmRun:
    with runs.exclusive(study, name):
        return runs.carry_out(study, plan(study, name, options), True, progress)


@cached_per_revision
def candidates(study: Study) -> pd.Index:
    """Items with a label or a pilot's verdict, whose text is not in the random sample, in a lasting random order."""
    known = [item for each in codebook.current(study).asked for item in _reference(study, each).index]
    members = sample.members(study)
    found = plans.shuffled(study, pd.Index(known, dtype=int).unique().difference(members))[:MOST_CANDIDATES]
    texts = pd.Series(items.texts(study, found), dtype=object)
    return found[(texts.str.strip() != "") & ~texts.duplicated() & ~texts.isin(items.texts(study, members))]


def result(study: Study, name: str) -> Trial:
    """From the stored replies, against today's labels."""
    version, found = versions.current(study, name), candidates(study)
    tried = {each.number: (each, _replies(study, each, found)) for each in machines.versions(study, name)}
    if shown := tried.get(version.number, (None, {}))[1]:
        found = found[found.isin(list(shown))]
    table, rows = items.table(study, found.tolist()), []
    for variable in codebook.current(study).asked:
        for item, label in _reference(study, variable).reindex(found).dropna().items():
            for number, (each, answers) in sorted(tried.items()):
                answer = answers.get(item, {}).get(variable.id)
                if answer and not prompts.quotes(each.prompt, text := table.at[item, "text"]):
                    rows.append(
                        (
                            number,
                            variable.name,
                            table.at[item, "id"],
                            text,
                            *_compared(variable, label, answer),
                        )
                    )
    columns = ["version", "variable", "id", "text", "label", "answer", "same", "confidence", "reason"]
    answers = pd.DataFrame(rows, columns=columns).astype({"same": bool, "confidence": float, "version": int})
    scores = (
        answers.assign(missing=answers["answer"] == NO_ANSWER)
        .groupby(["version", "variable"], as_index=False, sort=False)
        .agg(items=("same", "size"), agreement=("same", "mean"), unanswered=("missing", "sum"))
    )
    scores.insert(1, "model", [tried[number][0].prompt.model for number in scores["version"]])
    low, high = wilson(scores["agreement"] * scores["items"], scores["items"])
    columns = ["version", "model", "variable", "items", "agreement", "low", "high", "unanswered"]
    return Trial(version, scores.assign(low=low, high=high)[columns], answers)


def _compared(
    variable: Variable, label: Label, answer: LlmAnswer
) -> tuple[str, str, bool, float | None, str]:
    if answer.state != "coded":
        return (
            label_text(label),
            NO_ANSWER if answer.state == "skipped" else "(does not apply)",
            False,
            None,
            answer.note,
        )
    theirs, its = label_text(label), label_text(variable.label(answer.value))
    return theirs, its, normalised_name(theirs) == normalised_name(its), answer.confidence, answer.note


@cached_per_revision
def _reference(study: Study, variable: Variable) -> pd.Series:
    """By `item`: the label or, failing that, the answer of more than half of the coders in its latest pilot."""
    rows = codings.latest_answers(study, variable)
    rows = rows[
        (rows["round_kind"] == "pilot") & (rows["state"] == "coded") & (coders.is_person(rows["role"]))
    ]
    rows = rows[~rows["set_aside"] & ~rows["excluded"]]
    rows = rows[rows["round"] == rows.groupby("item")["round"].transform("max")]
    votes = rows.groupby(["item", "label"], sort=False)["coder"].transform("size")
    agreed = rows[votes > rows.groupby("item")["coder"].transform("size") / 2].set_index("item")["label"]
    both = pd.concat([labels.settled(study, variable).astype(object), agreed.astype(object)])
    return both[~both.index.duplicated()]


def _replies(study: Study, version: PromptVersion, of: pd.Index) -> dict[int, dict[int, LlmAnswer]]:
    """By item, the answers that this version has given."""
    rows = plans.digests(study, version, of)
    found = stored.replies(study.db, version.id, rows["digest"].tolist())
    pairs = zip(rows["item"].tolist(), rows["digest"].tolist(), strict=True)
    return {item: replies.from_json(found[digest]) for item, digest in pairs if digest in found}
