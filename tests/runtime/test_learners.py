"""Few learners run at once, and every study in which people work gets its turn."""

from annotator.model.training import status
from annotator.runtime import learners
from annotator.runtime.learners import Demand


def run(demands, working, seconds, start=0):
    """Returns the seconds that each study had a learner, and how often one was started."""
    had, starts = dict.fromkeys(demands, 0), 0
    for now in range(start, start + seconds):
        for demand in working(now):
            demand.wanted = now
        running = learners.chosen(demands, 2, now)
        for demand in demands:
            if demand in running and not demand.child:
                demand.started, starts = now, starts + 1
            demand.child = demand in running
            had[demand] += demand.child
    return list(had.values()), starts


def test_of_twenty_opened_studies_the_last_two_keep_a_learner_for_a_while(study):
    demands = [Demand(study, float("-inf")) for _ in range(20)]
    run(demands, lambda now: demands[now : now + 1], 60)
    assert [demand.child for demand in demands] == [False] * 18 + [True] * 2
    run(demands, lambda now: [], learners.RESTS_AFTER, start=60)
    assert not any(demand.child for demand in demands)


def test_a_learner_that_is_fine_tuning_does_not_rest_until_it_is_done(study):
    demands = [Demand(study, 0)]
    status.publish(study, status.LearnerStatus(tuned=0.5))
    run(demands, lambda now: [], learners.RESTS_AFTER + 5)
    assert demands[0].child
    status.publish(study, status.LearnerStatus())
    assert run(demands, lambda now: [], 1, start=learners.RESTS_AFTER + 5) == ([0], 0)


def test_busy_studies_take_turns_and_two_are_never_restarted():
    demands = [Demand(None, float("-inf")) for _ in range(5)]
    assert run(demands, lambda now: demands[:2], 1200) == ([1200, 1200, 0, 0, 0], 2)
    had, starts = run(demands, lambda now: demands, 1200, start=1200)
    assert min(had) >= 3 * learners.LONGEST_TURN and sum(had) == 2400 and starts <= 20
