"""Random teams against a model that is kept outside the queue."""

import itertools
import random
from collections import Counter
from dataclasses import dataclass, field, replace

import pytest

from annotator.coding.queue.answers import Answer
from annotator.coding.queue.exchange import DeckRequest, exchange
from annotator.coding.queue.leases import LEASE_SECONDS
from annotator.core import codebook, codebook_edits, coders, codings, items, plan, rounds, sample
from annotator.core.codebook import Category
from annotator.core.coders import Coder
from annotator.core.plan import CodingPlan

ITEMS = 50


@dataclass
class Tab:
    coder: Coder
    name: str
    book: object = None
    hand: list = field(default_factory=list)
    history: list = field(default_factory=list)
    outbox: list = field(default_factory=list)
    leased: set = field(default_factory=set)  # as the server last said, whether the tab heard it or not


class Team:
    def __init__(self, study, seed):
        self.study, self.chance, self.now = study, random.Random(seed), 0.0
        self.numbers = itertools.count()
        self.people, self.tabs, self.gone = [], [], []
        self.stored, self.keys = {}, set()  # the standing answer by coder, round and item; all acknowledged
        self.wanted = set()  # items that entered the queue in a round that counts
        self.beyond_quota = set()  # items that a lead sent, and may rightly have more coders
        self.ranking = []
        self.change_quotas()

    def pick_items(self):
        return self.chance.sample(range(1, ITEMS + 1), 4)

    def join(self, role=None):
        role = role or self.chance.choice(["expert", "crowd", "crowd"])
        self.people.append(coders.add(self.study, f"coder {next(self.numbers)}", role))
        return self.open_tab(self.people[-1])

    def open_tab(self, coder=None):
        self.tabs.append(Tab(coder or self.chance.choice(self.people), f"tab {next(self.numbers)}"))
        return self.tabs[-1]

    def sync(self, tab, want=3):
        have = tuple(f"{round_id}:{item}" for round_id, item in tab.hand)
        request = DeckRequest(tab.coder.id, tab.name, tuple(tab.outbox), have, want)
        coder = coders.numbered(self.study, tab.coder.id)
        reply = exchange(self.study, coder, request, iter(self.ranking), self.now)
        assert not reply.refused
        for answer in tab.outbox:
            if answer.key not in self.keys:
                self.keys.add(answer.key)
                self.stored[coder.id, answer.round, answer.item] = answer
        held = [tuple(map(int, id.split(":"))) for id in reply.held]
        undone = {(answer.round, answer.item) for answer in tab.outbox if answer.state == "undone"}
        for place in set(held) - tab.leased - undone:
            self.check_new(tab, *place)
        tab.leased = set(held)
        if self.chance.random() < 0.05:
            return  # The reply is lost, and the answers are sent again.
        tab.outbox, tab.book = [], codebook.current(self.study)
        # As in the deck, the card on screen stays after its lease has gone.
        tab.hand = list(dict.fromkeys(tab.hand[:1] + held))

    def answers_on(self, round_id, item):
        return {
            c: a for (c, r, i), a in self.stored.items() if (r, i) == (round_id, item) and a.state != "undone"
        }

    def check_new(self, tab, round_id, item):
        assert tab.coder.id not in self.answers_on(round_id, item), "Handed out twice in a round."
        assert item not in items.exclusions(self.study)
        if rounds.every(self.study)[round_id - 1].counts and item not in self.beyond_quota:
            self.wanted.add(item)
        if item not in self.beyond_quota and rounds.every(self.study)[round_id - 1].kind != "pilot":
            present = {coder.id: coder for coder in coders.every(self.study) if not coder.set_aside}
            done = [
                present[c] for c, a in self.answers_on(round_id, item).items() if c in present and a.values
            ]
            experts, crowd, anyone = self.quota(item)
            same = sum(coder.expert == tab.coder.expert for coder in done)
            assert len(done) < anyone or same < (experts if tab.coder.expert else crowd)

    def quota(self, item):
        draw = "random" if item in sample.members(self.study) else "active"
        return self.study.load(CodingPlan).quota(draw, items.random_numbers(self.study)[item])

    def say(self, tab, place, state):
        variable = tab.book.asked[0]
        values = {variable.id: (self.chance.choice(variable.offered).id,)} if state == "coded" else {}
        tab.outbox.append(
            Answer(f"key {next(self.numbers)}", tab.name, *place, state, tab.book.version, values)
        )

    def answer(self):
        tab = self.chance.choice(self.tabs)
        if tab.hand:
            tab.history.append(tab.hand.pop(0))
            self.say(tab, tab.history[-1], self.chance.choices(["coded", "skipped", "unsure"], [10, 1, 1])[0])
        if self.chance.random() < 0.8:
            self.sync(tab)

    def change_answer(self):
        if (tab := self.chance.choice(self.tabs)).history:
            self.say(tab, self.chance.choice(tab.history), "coded")

    def undo(self):
        if (tab := self.chance.choice(self.tabs)).history:
            tab.hand.insert(0, tab.history.pop())
            self.say(tab, tab.hand[0], "undone")

    def drop_out(self):
        if len(self.tabs) > 1:
            self.gone.append(self.tabs.pop(self.chance.randrange(len(self.tabs))))

    def come_back(self):
        if self.gone:
            self.tabs.append(self.gone.pop())

    def wait(self):
        self.now += self.chance.choice([20, LEASE_SECONDS + 1])

    def rank(self):
        self.ranking = self.chance.sample(range(1, ITEMS + 1), self.chance.choice([0, ITEMS]))

    def change_codebook(self):
        book, variable = codebook.current(self.study), codebook.variable(self.study)
        one, other = self.chance.sample(variable.offered, 2)
        name = f"category {next(self.numbers)}"
        how = self.chance.choice(["rename", "merge", "retire"]) if len(variable.offered) > 2 else "add"
        if how == "merge":
            codebook_edits.merge(self.study, variable, one, other)
            return
        changed = {"rename": replace(one, name=name), "retire": replace(one, retired=True), "add": one}[how]
        categories = [changed if c == one else c for c in variable.categories] + [Category(name)] * (
            how == "add"
        )
        codebook.save(
            self.study, codebook_edits.with_variable(book, replace(variable, categories=tuple(categories)))
        )

    def change_quotas(self):
        counts = {
            name: self.chance.choice([0, 0, 1, 2])
            for name in CodingPlan.__dataclass_fields__
            if name.endswith(("_experts", "_crowd"))
        }
        plan.set_plan(self.study, CodingPlan(**counts))

    def set_aside(self):
        coder = coders.numbered(self.study, self.chance.choice(self.people).id)
        coders.set_aside(self.study, coder, not coder.set_aside)

    def exclude(self):
        self.chance.choice([items.exclude, items.include])(self.study, self.pick_items())

    def draw(self):
        sample.draw(self.study, 3)

    def send(self):
        chosen, coder = self.pick_items(), coders.numbered(self.study, self.chance.choice(self.people).id)
        named = [coder] if self.chance.random() < 0.5 and not coder.set_aside else []
        plan.send(self.study, chosen, named)
        self.beyond_quota.update(chosen)
        if not named and rounds.current(self.study).counts:
            self.wanted.update(chosen)

    def recode(self):
        plan.recode(self.study, "Recoding", chosen := self.pick_items())
        self.wanted.update(chosen)

    def new_round(self):
        counts = self.chance.random() < 0.6
        plan.start_round(self.study, "", "main" if counts else "pilot", counts, size=4)

    def play(self, steps):
        weights = {
            self.answer: 120, self.change_answer: 6, self.undo: 8, self.join: 4, self.open_tab: 2,
            self.drop_out: 4, self.come_back: 2, self.wait: 4, self.rank: 4, self.change_codebook: 3,
            self.change_quotas: 0.4, self.set_aside: 1.5, self.exclude: 1, self.draw: 1, self.send: 1.5,
            self.recode: 0.7, self.new_round: 0.7,
        }  # fmt: skip
        self.join()
        for act in self.chance.choices(list(weights), list(weights.values()), k=steps):
            act()

    def finish(self):
        """Old outboxes arrive, everyone leaves without a word, and new coders do what the queue has left."""
        for tab in self.tabs + self.gone:
            self.sync(tab)
        self.now += LEASE_SECONDS + 1
        if not rounds.current(self.study).counts:
            plan.start_round(self.study, "")
        self.ranking = []
        plan.set_plan(self.study, replace(self.study.load(CodingPlan), sample_cap=0))
        for role in ("expert", "crowd") * 2:
            tab, idle = self.join(role), 0
            while idle < 4:
                for place in tab.hand:
                    self.say(tab, place, "coded")
                idle, tab.hand = 0 if tab.hand else idle + 1, []
                self.sync(tab, want=40)


@pytest.mark.parametrize("seed", [*range(17), 108, 109, 126])
def test_quotas_are_met_nothing_is_lost_and_nobody_gets_an_item_twice(new_study, seed):
    study = new_study(ITEMS)
    with study.write():
        team = Team(study, seed)
        team.play(300)
        team.finish()
    variable = codebook.variable(study)

    assert len(codings.history(study)) == len(team.keys) > 0
    standing = codings.latest_answers(study, variable)
    found = {(row.coder_id, row.round, row.item): (row.state, row.label) for row in standing.itertuples()}
    assert found == {
        who: (said.state, variable.resolve(said.values[variable.id])[0].name if said.values else None)
        for who, said in team.stored.items()
        if said.state != "undone"
    }

    counted = Counter(codings.codings(study, variable)[["item", "expert"]].itertuples(index=False, name=None))
    passes = standing[standing["state"] != "coded"].groupby(["item", "round", "expert"]).size()
    for_the_lead = {(item, expert) for item, _, expert in passes.index[passes >= 3]}
    for item in (team.wanted | set(sample.members(study))) - set(items.exclusions(study)):
        experts, crowd, anyone = team.quota(item)
        assert counted[item, True] >= experts or (item, True) in for_the_lead, item
        assert counted[item, False] >= crowd or (item, False) in for_the_lead, item
        assert counted[item, True] + counted[item, False] >= anyone or (item, True) in for_the_lead, item
    assert plan.waiting(study) == (0, 0)
