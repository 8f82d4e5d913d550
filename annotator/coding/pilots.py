"""The pilot loop: everyone codes some fresh items, the team reviews where they differ, and the codebook improves."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from annotator.common.errors import UserError
from annotator.common.plurals import counted
from annotator.core import codebook, codebook_edits, coders, codings, items, plan, rounds
from annotator.core.codebook import Category, Variable, drafts
from annotator.core.codebook.model import label_text, normalised_name
from annotator.core.coders import Coder
from annotator.core.rounds import Round
from annotator.core.study import Study, cached_per_revision
from db import rounds as stored

PASSES = {"unsure": "(unsure)", "skipped": "(skipped)"}


@dataclass(frozen=True)
class PilotProgress:
    size: int
    by_coder: dict[str, tuple[int, int]]  # items answered and items to answer, by the coder's name

    @property
    def sentence(self) -> str:
        finished = sum(done >= total for done, total in self.by_coder.values())
        if not self.by_coder:
            return f"Nobody has started on its {counted(self.size, 'item')} yet."
        verb = "has" if finished == 1 else "have"
        return f"{finished} of {counted(len(self.by_coder), 'coder')} {verb} finished its {counted(self.size, 'item')}."


def every(study: Study) -> list[Round]:
    return [each for each in rounds.every(study) if each.kind == "pilot"]


def named(study: Study, name: str | None) -> Round:
    """The pilot of that name, or the latest."""
    if not (found := every(study)):
        raise UserError("This study has had no pilot yet; start one first.")
    if not (matching := [each for each in found if name in (None, each.name)]):
        raise UserError(f"There is no pilot {name}; use one of: {', '.join(each.name for each in found)}.")
    return matching[-1]


def usual_size(study: Study) -> int:
    """A small study keeps most of its items for later pilots and for the main round."""
    return min(plan.PILOT_SIZE, items.count(study) // 4 + 1)


def start(study: Study, size: int, to: Sequence[Coder] = (), name: str = "") -> str:
    """End the current round, give fresh items to these coders or to everyone, and say so."""
    with study.write():
        pilot = plan.start_round(study, name, "pilot", counts=False, size=size, to=to)
        found = progress(study, pilot).size
    who = ", ".join(coder.name for coder in to) or "everyone who codes"
    short = " No more fresh items were left." * (found < size)
    return f"{pilot.name} has started, with {counted(found, 'fresh item')} for {who}.{short}"


def end(study: Study) -> str:
    """End the running pilot by starting a main round, and say so."""
    with study.write():
        if (pilot := rounds.current(study)).kind != "pilot":
            raise UserError("No pilot is running, so people are coding the main round already.")
        plan.start_round(study, "")
    return f"{pilot.name} has ended, and the main round has started."


def progress(study: Study, pilot: Round) -> PilotProgress:
    """The owner takes part in a pilot for everyone only if they have answered some of it."""
    size, for_everyone = stored.pilot_size(study.db, pilot.id)
    work = {id: (done, given) for id, done, given in stored.work_by_coder(study.db, pilot.id)}
    expected = {c.id for c in coders.reachable(study) if for_everyone and pilot.open and not c.owner}
    by_coder = {}
    for coder in coders.every(study):
        done, given = work.get(coder.id, (0, 0))
        if coder.person and not coder.set_aside and (done or given or coder.id in expected):
            by_coder[coder.name] = (done, max(done, given, for_everyone))
    return PilotProgress(size, by_coder)


@cached_per_revision
def to_review(study: Study, pilot: Round, variable: Variable) -> pd.DataFrame:
    """Everyone's answer on each item where coders differ, were unsure, skipped or left a note.

    Columns: item, coder, label, answer (the label as text), note, evidence and agreement (the share of the item's
    answers that give its commonest label). The items with least agreement come first.
    """
    rows = codings.latest_answers(study, variable)
    rows = rows[(rows["round"] == pilot.id) & (rows["draw"] != "test")]
    rows = rows[~rows["set_aside"] & ~rows["excluded"] & (rows["state"] != "inapplicable")]
    coded = rows["state"] == "coded"
    said = pd.Series(
        [label_text(label) or "(none apply)" for label in rows["label"]], rows.index, dtype="str"
    )
    if variable.kind == "text":  # Texts that differ only in case or spacing are one answer.
        said = said.groupby(said.map(normalised_name)).transform("first")
    rows = rows.assign(answer=said.where(coded, rows["state"].map(PASSES)))
    rows = rows.assign(votes=coded.groupby([rows["item"], rows["answer"]]).transform("sum"))
    by_item = rows.groupby("item")
    rows = rows.assign(agreement=by_item["votes"].transform("max") / by_item["votes"].transform("size"))
    noted = rows["item"].isin(rows.loc[rows["note"] != "", "item"])
    rows = rows[(rows["agreement"] < 1) | noted].sort_values(
        ["agreement", "item", "votes", "answer", "coder"], ascending=[True, True, False, True, True]
    )
    return rows[["item", "coder", "label", "answer", "note", "evidence", "agreement"]].reset_index(drop=True)


def review_table(study: Study, pilot: Round, variable: Variable) -> pd.DataFrame:
    """`to_review` for a user: id, text, coder, answer, note and agreement."""
    rows = to_review(study, pilot, variable)
    texts = items.table(study, rows["item"].unique())[["id", "text"]]
    return rows.join(texts, on="item")[["id", "text", "coder", "answer", "note", "agreement"]]


def chosen_categories(variable: Variable, answers: pd.DataFrame) -> list[Category]:
    """The categories that coders chose for one item of `to_review`, in the codebook's order."""
    labels = [label if isinstance(label, tuple) else (label,) for label in answers["label"]]
    return [category for category in variable.offered if any(category.name in label for label in labels)]


def note_reviewed(study: Study, pilot: Round, item: int, lead: Coder) -> None:
    """A lead who has seen the others' answers in a running pilot can no longer code this item blind."""
    if pilot.open and not study.snapshot.name and not stored.is_revealed(study.db, item, lead.id):
        with study.write() as db:
            stored.reveal(db, item, lead.id)


def make_example(study: Study, variable: Variable, category: Category, item: int) -> None:
    """Put an item's text into the codebook. Everyone can see it there, so later answers on it are not blind."""
    with study.write() as db:
        codebook_edits.add_example(study, variable, category.name, items.texts(study, [item])[0])
        if not stored.is_revealed(db, item, None):
            stored.reveal(db, item, None)


def example_of(study: Study, variable: Variable, item: int) -> list[Category]:
    """The categories that have this item's text as an example."""
    text = _as_example(study, item)
    return [category for category in variable.offered if text in category.examples]


def remove_example(study: Study, variable: Variable, category: Category, item: int) -> None:
    with study.write():
        book, text = codebook.current(study), _as_example(study, item)
        for now in book.variable(variable.id).resolve([category.id]):
            examples = tuple(example for example in now.examples if example != text)
            codebook.save(study, drafts.changed(book, now.id, examples=examples))


def _as_example(study: Study, item: int) -> str:
    return " ".join(items.texts(study, [item])[0].split())
