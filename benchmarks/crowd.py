"""The queue's exchange and the work behind the Team and Crowd pages, in a large study with 800 workers."""

import itertools
import os
import random
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import click
import pandas as pd

from annotator.coding import pilots, stuck_items
from annotator.coding.crowd import (
    jobs,
    payment,
    question_candidates,
    questions,
    sign_up,
    worker_exchange,
    worker_stages,
)
from annotator.coding.crowd.jobs import CrowdJob
from annotator.coding.queue import plan_setup
from annotator.coding.queue.answers import Answer
from annotator.coding.queue.exchange import DeckRequest
from annotator.core import codebook, coders, rounds, sample
from annotator.core.coders import Coder
from annotator.core.plan import CodingPlan
from annotator.core.study import About, Study
from annotator.transfer import erasure
from benchmarks import large_study
from db import codings

WORKERS, EACH = 800, 60
_keys = itertools.count()


def cpu(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def code(study: Study, team: list[Coder], each: int, ranking: Iterator[int]) -> None:
    """The team takes turns, with one answer an exchange and eight cards in hand, as decks at a human pace do."""
    book, variable = codebook.current(study), codebook.variable(study)
    hands: dict[int, list[str]] = {coder.id: [] for coder in team}
    for _, coder in itertools.product(range(each + 1), team):
        hand = hands[coder.id]
        said = tuple(
            Answer(
                str(next(_keys)),
                "tab",
                *map(int, card.split(":")),
                "coded",
                book.version,
                {variable.id: (variable.offered[0].id,)},
                seconds=5,
            )
            for card in hand[:1]
        )
        request = DeckRequest(coder.id, "tab", said, tuple(hand[1:]), 8, book.version)
        with study.write():
            hands[coder.id] = worker_exchange.exchange(study, coder, request, ranking, time.time()).held


def hire(study: Study, job: CrowdJob) -> list[Coder]:
    team = [
        sign_up.sign_up(study, job, f"W{n}", coders.new_token(), time.time() - WORKERS + n)
        for n in range(WORKERS)
    ]
    for coder in team:
        worker_stages.go_on(study, coder, "instructions", time.time())
    return team


def bare(study: Study, count: int) -> None:
    """The baseline: storing an answer, with no queue."""
    coder, variable = coders.add(study, "bare", "model"), codebook.variable(study)
    for item in range(1, count + 1):
        with study.write() as db:
            codings.add(db, [codings.CodingRow(item, coder.id, 1, variable.id, "skipped", "", "picked", 1)])


@click.command()
@click.option("--items", default=100_000)
def main(items: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["INTERCODER_CACHE"] = str(Path(folder, "cache"))
        study = large_study.build(Path(folder, "large.db"), items, coded=200)
        ranking = iter(random.Random(1).sample(range(1, items + 1), items))
        question_candidates.make_questions(study, 40, least=1)
        quotas = CodingPlan(random_crowd=5, active_crowd=3)
        plan_setup.apply(study, quotas)
        job = jobs.save(
            study, CrowdJob(most_workers=WORKERS, items_each=100, practice=0, test_size=0, threshold=0)
        )
        with study.write():  # As in the server, where many exchanges share a commit.
            each = {"storing an answer alone": cpu(lambda: bare(study, 2_000)) / 2_000}
            team = hire(study, job)
            each["a worker's exchange"] = cpu(lambda: code(study, team, EACH, ranking)) / (
                WORKERS * (EACH + 1)
            )
            plan_setup.apply(study, CodingPlan())
            expert = [coders.add(study, "Expert", "expert")]
            code(study, expert, 3_000, ranking)
            each["an expert's, after 3,000 items"] = cpu(lambda: code(study, expert, 500, ranking)) / 501
            plan_setup.apply(
                study, CodingPlan(1.0, sample_cap=len(sample.members(study)) + 500, random_coders=2)
            )
            fixed = [coders.add(study, "Second expert", "expert")]
            each["an expert's, with a fixed task"] = cpu(lambda: code(study, fixed, 300, ranking)) / 301
        times = pd.Series(each)
        print(
            pd.DataFrame({"ms": 1000 * times, "a second": 1 / times, "ratio": times / times.iloc[0]}).round(2)
        )

        steps: dict[str, Callable[[], object]] = {
            "Team page": lambda: (
                coders.team(study),
                coders.roster(study),
                plan_setup.describe(study),
                stuck_items.find(study),
            ),
            "Crowd page": lambda: (
                questions.table(study),
                question_candidates.candidates(study, 1),
                question_candidates.candidates(study, 2),
                jobs.problems(study, job),
                payment.sheet(study, job, time.time()),
                payment.background(study, job),
                erasure.participants(study),
            ),
            "changing every quota": lambda: plan_setup.apply(study, replace(quotas, random_experts=1)),
            "starting a pilot": lambda: pilots.start(study, 50),
            "a pilot's review": lambda: pilots.to_review(
                study, rounds.current(study), codebook.variable(study)
            ),
            "ending the pilot": lambda: pilots.end(study),
            "erasing a worker": lambda: erasure.erase(study, team[0]),
        }
        for name, step in steps.items():
            study.save(study.load(About))  # Nothing computed before can be reused.
            print(f"{name}: {1000 * cpu(step):.0f} ms of CPU")
        study.close()


if __name__ == "__main__":
    main()
