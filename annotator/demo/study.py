"""Builds the sample study by sending simulated coders through the real queue."""

import random
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from annotator.coding import pilots
from annotator.coding.adjudication import deck
from annotator.coding.crowd import jobs, question_candidates
from annotator.coding.crowd.jobs import CrowdJob
from annotator.coding.queue import answers, leases
from annotator.coding.queue.answers import Answer
from annotator.coding.queue.exchange import DeckRequest
from annotator.core import codebook, coders, codings, imported_codings, items, labels, plan, rounds, sample
from annotator.core.codebook import Variable
from annotator.core.codebook import file as codebook_file
from annotator.core.plan import CodingPlan
from annotator.core.study import About, Study
from annotator.demo.posts import posts

FILE_NAME = "sample.db"
POSTS, PILOTED, SAMPLED, PICKED, QUESTIONS, TIES_LEFT = 480, 20, 150, 50, 30, 4


@dataclass(frozen=True)
class Simulated:
    name: str
    role: str
    care: float  # the chance of reading a post rightly
    seconds: float
    items: int


CODERS = (
    Simulated("Simulated expert 1", "expert", 0.96, 9, 200),
    Simulated("Simulated expert 2", "expert", 0.93, 11, 200),
    Simulated("Simulated worker 1", "crowd", 0.85, 7, 90),
    Simulated("Simulated worker 2", "crowd", 0.80, 6, 90),
    Simulated("Simulated worker 3", "crowd", 0.75, 8, 90),
    Simulated("Simulated worker 4", "crowd", 0.70, 5, 80),
    Simulated("Simulated worker 5", "crowd", 0.65, 6, 70),
    Simulated("Simulated worker 6", "crowd", 0.15, 0.8, 30),
)


def sample_study(folder: Path) -> Path:
    """The sample study in this folder, made if it is absent."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / FILE_NAME
    if not path.exists():
        with (
            Study.creating(path, About("Sample study: agency reputation", made_up=True)) as study,
            study.write(),
        ):
            _fill(study, random.Random(7))
    return path


def _fill(study: Study, chance: random.Random) -> None:
    table = posts(POSTS, chance)
    items.add_items(study, table[["id", "text", "agency", "date"]], "made-up posts")
    truth = table.set_index(table["id"].map(items.numbers(study, table["id"].tolist())))
    codebook_file.load_template(study, "reputation")
    _pilot(study, truth, random.Random(8))
    quotas = CodingPlan(random_experts=2, random_crowd=3, active_experts=1, sample_cap=SAMPLED)
    plan.set_plan(study, quotas)
    sample.draw(study, SAMPLED)
    hard = truth.index[(truth["label"] != truth["also"]) & ~truth.index.isin(sample.members(study))]
    hard = hard.difference(codings.history(study)["item"], sort=False)
    plan.send(study, hard[:PICKED].tolist())
    for simulated in CODERS:
        _code(study, simulated, truth, chance)
    plan.set_plan(study, replace(quotas, sample_cap=None))
    _adjudicate(study, truth)
    _add_llm(study, truth, random.Random(9))
    question_candidates.make_questions(study, QUESTIONS)
    jobs.save(
        study, CrowdJob(name="A job to try as a worker", items_each=10, practice=3, test_size=4, test_every=5)
    )


def _pilot(study: Study, truth: pd.DataFrame, chance: random.Random) -> None:
    """The experts' first try, in which they read less alike than they later do."""
    pilots.start(study, PILOTED)
    for expert in CODERS[:2]:
        _code(study, replace(expert, care=0.75, items=PILOTED), truth, chance)
    pilots.end(study)


def _adjudicate(study: Study, truth: pd.DataFrame) -> None:
    """A lead has decided most of the ties, and left a few to try."""
    book, variable = codebook.current(study), codebook.variable(study)
    lead, round_id = coders.add(study, "Simulated lead", "lead"), rounds.adjudication(study).id
    tied = labels.labels(study, variable).query("source == 'tie'").index[TIES_LEFT:]
    decisions = tuple(
        Answer(f"{round_id}-{item}", "demo", round_id, item, "coded", book.version, _values(variable, label))
        for item, label in truth.loc[tied, "label"].items()
    )
    deck.exchange(study, lead, DeckRequest(lead.id, "demo", decisions), variable.id)


def _values(variable: Variable, label: str) -> dict[int, tuple[int]]:
    return {variable.id: (int(variable.value(label)),)}


def _add_llm(study: Study, truth: pd.DataFrame, chance: random.Random) -> None:
    """A machine that is mostly right but sees morals too often, so that its raw shares need correcting."""
    given = [label if chance.random() < 0.85 else "moral" for label in truth["label"]]
    table = pd.DataFrame({"item_id": truth["id"], "coder": "Simulated LLM", "role": "model", "label": given})
    imported_codings.add_codings(study, codebook.variable(study), table)


def _code(study: Study, simulated: Simulated, truth: pd.DataFrame, chance: random.Random) -> None:
    coder = coders.add(study, simulated.name, simulated.role)
    book, variable = codebook.current(study), codebook.variable(study)
    for round_id, item in leases.hand(study, coder, "demo", simulated.items, iter(()), now=0):
        label, also = truth.at[item, "label"], truth.at[item, "also"]
        if chance.random() > simulated.care:
            label = chance.choice([*variable.names, "performative", "none"])
        elif chance.random() > simulated.care - 0.1:
            label = also
        unsure = label != truth.at[item, "label"] and chance.random() < 0.06
        answer = Answer(
            key=f"{round_id}-{item}",
            tab="demo",
            round=round_id,
            item=item,
            state="unsure" if unsure else "coded",
            version=book.version,
            values=_values(variable, label),
            note=f"Could be {label}?" if unsure else "",
            seconds=round(simulated.seconds * chance.lognormvariate(0, 0.4), 1),
        )
        answers.record(study, coder, answer, now=0)
