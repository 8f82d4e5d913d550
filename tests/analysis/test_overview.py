from annotator.analysis.overview import agreement_step, next_step
from annotator.coding.packets import packets
from annotator.coding.queue import plan_setup
from annotator.core import plan
from tests.support.acting import imported


def test_the_next_step_follows_the_work(new_study):
    assert next_step(new_study(0, "empty.db")).page == "imports"
    study = new_study()
    assert (next_step(study).page, agreement_step(study).page) == ("code", "team")
    plan.set_state(study, "paused")
    assert next_step(study).action == "Open it again"
    imported(study, [(f"i{n}", "Ann", "expert", "good") for n in range(60)])
    assert next_step(study).advice == "Figures about the whole corpus need a random sample."
    plan_setup.apply(study, plan.CodingPlan(sample_cap=20))
    assert (next_step(study).page, agreement_step(study).action) == ("shares", "Invite a coder")
    imported(study, [("i0", "Bo", "expert", "bad")])
    assert (next_step(study).page, agreement_step(study).action) == ("adjudication", "Choose who codes what")
    imported(study, [(f"i{n}", "Bo", "expert", "good") for n in range(20)])
    assert (next_step(study).page, agreement_step(study)) == ("shares", None)
    plan.start_round(study, "", "pilot", counts=False)
    assert next_step(study).page == "pilots"


def test_a_drawn_sample_and_packets_that_are_out_come_first(study):
    plan_setup.apply(study, plan.CodingPlan(random_share=1, sample_cap=25, random_coders=2))
    assert "25 items that nobody has coded" in next_step(study).advice
    packets.make(study, "Jana", 25, "expert")
    assert agreement_step(study).advice.startswith("You are waiting for 1 packet from Jana.")
