"""A study with test questions, and workers who act without a browser."""

import re

from annotator.coding.crowd import jobs, question_candidates, sign_up, worker_exchange, worker_stages, workers
from annotator.coding.crowd.jobs import CrowdJob
from annotator.coding.queue.exchange import DeckRequest
from annotator.core import coders
from tests.support.acting import answer, imported

TONES = ["good", "bad", "mixed"]
QUESTIONS = 24
SMALL = CrowdJob(items_each=16, practice=2, test_size=4, test_every=4)


def truth(text, miss=False):
    return TONES[(int(re.match(r"Text (\d+)", text)[1]) + miss) % 3]


def with_questions(study):
    rows = [
        (f"i{n}", name, "expert", TONES[n % 3]) for n in range(QUESTIONS) for name in ("Expert A", "Expert B")
    ]
    imported(study, rows)
    question_candidates.make_questions(study, QUESTIONS)
    return study


def job_of(study, **changes):
    return jobs.save(study, CrowdJob(**vars(SMALL) | changes))


class Hired:
    def __init__(self, study, job, platform_id, now=0):
        self.study, self.now, self.seen = study, now, []
        self.id = sign_up.sign_up(study, job, platform_id, coders.new_token(), now).id

    @property
    def coder(self):
        return coders.numbered(self.study, self.id)

    @property
    def worker(self):
        return workers.of(self.study, self.coder)

    def post(self, *answers, want=4, tab="tab"):
        with self.study.write():
            return worker_exchange.exchange(
                self.study, self.coder, DeckRequest(self.id, tab, answers, want=want), iter(()), self.now
            )

    def go_on(self, background=None):
        worker_stages.go_on(self.study, self.coder, self.worker.stage, self.now, background)
        return self

    def say(self, card, miss=False, state="coded"):
        return self.post(answer(self.study, card, state, tone=truth(card["text"], miss)))

    def work(self, miss=False, state="coded"):
        """Leaves the screen before a deck, and answers until the deck has no more."""
        reply = self.go_on().post()
        while reply.cards:
            self.seen.append(reply.cards[0])
            reply = self.say(reply.cards[0], miss, state)
        return self

    def qualify(self):
        return self.work().work()
