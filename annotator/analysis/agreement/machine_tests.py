"""Can a machine replace a coder? Its agreement with people beside theirs with each other, and the alt-test."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from annotator.analysis.agreement import reliability, spelling
from annotator.analysis.agreement.scope import Scope, with_machines
from annotator.common.errors import UserError
from annotator.core.codebook import Variable
from annotator.core.coders import MODEL
from annotator.core.study import Study, cached_per_revision
from learner.agreement.alt_test import FEWEST_ITEMS, PASS, alt_test
from learner.agreement.distances import Level
from learner.agreement.pairs import between
from learner.agreement.rates import Rates

# The allowance for being cheaper. A machine is tested against the first of these groups that has enough codings.
EPSILONS = {"expert": 0.2, "crowd": 0.1, "all": 0.1}
ONE = {"expert": "an expert", "crowd": "a non-expert", "all": "a coder"}
SEVERAL = {"expert": "experts", "crowd": "non-experts", "all": "coders"}
TOO_FEW = f"It takes {FEWEST_ITEMS} items that it has answered and that two people have coded."


@dataclass(frozen=True, eq=False)
class MachineTest:
    """One machine against one of `GROUPS`. `people` is the table of `alt_test`, and empty if nobody could be tested.

    Both agreements are shares of pairs of answers, on the same items wherever the people have coded any twice.
    """

    coder: str
    variable: str
    group: str
    epsilon: float
    people: pd.DataFrame
    items: int
    unanswered: int  # of the items that two of the people have coded
    with_people: Rates
    among_people: Rates
    objection: str

    @property
    def winning_rate(self) -> float:
        return float(self.people["won"].mean())

    @property
    def advantage_probability(self) -> float:
        return float(self.people["advantage"].mean())

    @property
    def passes(self) -> bool:
        return self.winning_rate >= PASS and not self.objection

    @property
    def verdict(self) -> str:
        """The answer in one sentence, and then its grounds."""
        if self.objection:
            return f"About {self.coder}: {self.objection}"
        if self.people.empty:
            return (
                f"To tell whether {self.coder} can replace a person in coding “{self.variable}”, have two people "
                f"code the same {FEWEST_ITEMS} or more of the items that it has answered."
            )
        can = "can" if self.passes else "has not shown that it can"
        return (
            f"{self.coder} {can} replace {ONE[self.group]} in coding “{self.variable}”. It does about as well as "
            f"{self.people['won'].sum():,} of the {len(self.people):,} {SEVERAL[self.group]}, and the alternative "
            f"annotator test asks for half ({self.items:,} items, allowance {self.epsilon:g})."
        )

    @property
    def details(self) -> str:
        (value, low, high, items), theirs = (
            _overall(rates) for rates in (self.with_people, self.among_people)
        )
        if self.objection or not items:
            return ""
        words = (
            f"{self.coder} agrees with {ONE[self.group]} on {value:.0%} of {items:,} items "
            f"(95% interval {low:.0%} to {high:.0%})"
        )
        words += f", and two {SEVERAL[self.group]} agree on {theirs[0]:.0%} of them." if theirs[3] else "."
        if self.unanswered:
            words += f" Items that it did not answer are left out ({self.unanswered:,})."
        if 0 < len(self.people) < 3:
            words += " The test is weak with fewer than three people."
        return words


@cached_per_revision
def machine_tests(
    study: Study, variable: Variable, draw: str, epsilon: float | None = None, level: str | None = None
) -> list[MachineTest]:
    """For each machine that has answered any of these items, the most promising first."""
    if epsilon is not None and not 0 <= epsilon <= 1:
        raise UserError("The allowance epsilon lies between 0 and 1.", option="epsilon")
    within, used = with_machines(study, variable, draw), reliability.level_of(variable, level)
    # The test scores a set by its overlap with the others' sets, and a number by its difference from theirs.
    scoring: Level = "jaccard" if used == "masi" else "interval" if used == "ratio" else used
    found = [_test(within, name, scoring, epsilon) for name in within.names(MODEL)]

    def promise(test: MachineTest) -> list[float]:
        figures = (test.passes, test.advantage_probability, _overall(test.with_people)[0])
        return np.nan_to_num(figures).tolist()

    return sorted(found, key=promise, reverse=True)


def headline(tests: list[MachineTest]) -> str:
    """The verdict on all machines together."""
    passed = [test.coder for test in tests if test.passes and test.group == tests[0].group]
    if tests[0].people.empty:
        return f"{tests[0].details} {tests[0].verdict}".strip()
    if len(tests) == 1 or tests[0].objection:
        return tests[0].verdict
    if passed:
        return (
            f"Of {len(tests)} LLMs, {len(passed)} can replace {ONE[tests[0].group]} in coding “{tests[0].variable}”: "
            f"{', '.join(passed)}. That is by the alternative annotator test, with an allowance of "
            f"{tests[0].epsilon:g} for being cheaper."
        )
    return (
        f"None of the {len(tests)} LLMs has shown that it can replace {ONE[tests[0].group]} in coding "
        f"“{tests[0].variable}”. The closest is {tests[0].coder}."
    )


def rows(tests: list[MachineTest]) -> pd.DataFrame:
    """The sections `alt-test` and `machines` of the comparison. `role` is that of the people."""
    found = []
    for test in tests:
        who = {"coder": test.coder, "role": test.group}
        tested = who | {
            "section": "alt-test",
            "items": test.items,
            "reason": TOO_FEW if test.people.empty else "",
        }
        for statistic in ("winning_rate", "advantage_probability"):
            found.append(tested | {"statistic": statistic, "value": getattr(test, statistic)})
        for statistic in ("with_people", "among_people"):
            figures = dict(zip(Rates._fields, _overall(getattr(test, statistic)), strict=True))
            reason = "" if figures["items"] else "No item has the answers that it takes."
            found.append(
                who
                | figures
                | {"section": "machines", "statistic": f"agreement_{statistic}", "reason": reason}
            )
        found.append(
            who | {"section": "machines", "statistic": "epsilon", "value": test.epsilon, "items": test.items}
        )
    table = pd.DataFrame(found)
    return table.sort_values("section", kind="stable") if found else table


def side_by_side(tests: list[MachineTest]) -> pd.DataFrame:
    """A row for each machine, under headings in words."""
    return pd.DataFrame(
        {
            "LLM": test.coder,
            "can replace a coder": "cannot be told"
            if test.people.empty or test.objection
            else "yes"
            if test.passes
            else "not shown",
            "agrees with a person": _overall(test.with_people)[0],
            "two people agree": _overall(test.among_people)[0],
            "winning rate": test.winning_rate,
            "advantage probability": test.advantage_probability,
            "tested against": SEVERAL[test.group],
            "items": _overall(test.with_people)[3],
        }
        for test in tests
    )


def _test(within: Scope, name: str, level: Level, epsilon: float | None) -> MachineTest:
    machine, answered = within.ratings.by([name]), within.ratings.by([name]).per_item() > 0
    for group, usual in EPSILONS.items():
        allowance = usual if epsilon is None else epsilon
        if len(table := alt_test(within.of(group), machine, level, allowance)):
            break
    else:
        group = "expert" if answered[within.of("expert").item].any() else "all"
        allowance = EPSILONS[group] if epsilon is None else epsilon
    people = within.of(group)
    twice = people.per_item() > 1
    people = people.where((answered & twice if len(table) else answered)[people.item])
    return MachineTest(
        name,
        within.variable.name,
        group,
        allowance,
        table,
        items=int((answered & twice).sum()),
        unanswered=int((twice & ~answered).sum()),
        with_people=between(people, machine),
        among_people=between(people if len(table) else people.where(np.zeros(len(people), dtype=bool))),
        objection=spelling.objection(within, [*within.names(group), name]),
    )


def _overall(rates: Rates) -> tuple[float, float, float, int]:
    value, low, high, items = (column[0, 0].item() for column in rates)
    return value, low, high, items
