"""Writes `study.zip`. It runs only against a checkout of release 0.1.0, given an empty `tests/__init__.py`:
`PYTHONPATH=CHECKOUT python write.py`.

The study has a row in every table: two imports of items and a law, three kinds of variable, a renamed, a merged
and a retired category, a pilot, a main round and a recoding, a stratified and a simple sample, notes, an undo,
a skip, decisions, imported codings (one import set aside), a model, a crowd job with workers who finished,
failed and are under way, an erased coder, a revoked one, an excluded item and open leases.
"""

import tempfile
import zipfile
from dataclasses import replace
from pathlib import Path

import pandas as pd
from annotator.adjudication import deck as adjudication
from annotator.cli import main
from annotator.codebook import Category, Codebook, Variable, edits
from annotator.crowd import agreed, erasure
from annotator.queue import plan
from annotator.queue.answers import Answer
from annotator.queue.exchange import Request
from annotator.study import About, Study
from click.testing import CliRunner
from tests.acting import answer, imported, post
from tests.crowd.acts import TONES, Hired, job_of, truth

from annotator import codebook, coders, items, rounds, sample

WORDS = ["fine splendid service", "awful broken service", "fine but broken, “naïve” =SUM(A1)"]
LAW = "SEC. 1. SHORT TITLE.\nThis Act may be cited as the Made-Up Act.\n"
LAW += "\nSEC. 2. RULES.\nThe Secretary shall issue rules.\n"
EXPORTS = ("items", "codings", "labels", "history")


def run(*arguments):
    result = CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def add_texts(study, numbers, source):
    rows = [
        (f"i{n}", f"Text {n}: {WORDS[n % 3]}", "abcd"[n % 4], f"2020-{n % 12 + 1:02}-01") for n in numbers
    ]
    items.add_items(study, pd.DataFrame(rows, columns=["id", "text", "group", "date"]), source)


def code(study, coder, count, miss_every=7):
    for turn in range(count):
        if not (cards := post(study, coder, want=1).cards):
            return
        tone = truth(cards[0]["text"], miss=turn % miss_every == 3)
        labels = {"tone": tone}
        if len(codebook.current(study).asked) > 1:
            labels["topics"] = [("price",), ("price", "staff"), ("speed",)][cards[0]["item"] % 3]
            labels |= {"severity": ["low", "high"][turn % 2]} if tone == "bad" else {}
        if turn == 5:
            post(study, coder, [answer(study, cards[0], **labels), answer(study, cards[0], "undone")], want=1)
        state = {8: "skipped", 9: "unsure"}.get(turn, "coded")
        post(study, coder, [answer(study, cards[0], state, "A note, ü" * (turn == 2), **labels)], want=0)


def fill(study, folder):
    add_texts(study, range(120), "first.csv")
    items.show_columns(study, ["group"])
    tone = Variable("tone", categories=tuple(Category(name, f"It is {name}.", ("so so",)) for name in TONES))
    codebook.save(study, Codebook("Judge the tone.", (tone,)))
    people = {"Lea": "lead", "Ann": "expert", "Bo": "expert", "Cy": "crowd", "Gone": "crowd"}
    for name, role in people.items():
        coders.invite(study, name, role, token=name.ljust(32, "x"))
    lea, ann, bo, cy, gone = (coders.named(study, name) for name in people)
    coders.owner(study)

    plan.set_plan(study, plan.Plan(random_experts=2, random_crowd=1, active_experts=1))
    plan.start_round(study, "Pilot", "pilot", counts=False)
    for coder in (ann, bo):
        code(study, coder, 8)
    plan.start_round(study, "Main run")
    imported(study, [(f"i{n}", name, "expert", TONES[n % 3]) for n in range(24) for name in ("Ex A", "Ex B")])
    agreed.make_questions(study, 24)
    job = job_of(study)
    Hired(study, job, "W-FINISHED").qualify().work()
    Hired(study, job, "W-FAILED").work().work(miss=True).work(miss=True)
    Hired(study, job, "W-STARTED").go_on().post()

    book = codebook.current(study)
    topics = Variable("topics", "multi-label", tuple(map(Category, ["price", "staff", "speed", "other"])))
    bad = (book.variables[0].categories[1].id,)
    severity = Variable("severity", "ordinal", tuple(map(Category, ["low", "medium", "high"])), only_if=bad)
    codebook.save(study, replace(book, variables=(*book.variables, topics, severity)))
    add_texts(study, range(120, 150), "second.csv")
    sample.draw_stratified(study, "group", {"a": 6, "b": 3})
    sample.draw(study, 20)
    plan.set_plan(study, study.load(plan.Plan))
    for coder, count in ((ann, 45), (bo, 40), (cy, 20), (gone, 4)):
        code(study, coder, count, miss_every=4 + coder.id)

    variable, version = codebook.variable(study, "tone"), codebook.current(study).version
    decided = {variable.id: (variable.categories[2].id,)}
    decisions = [
        Answer(f"d{item}", "tab", rounds.adjudication(study).id, item, "coded", version, decided, "Discussed")
        for item in sample.members(study)[:3].tolist()
    ]
    with study.write():
        adjudication.exchange(study, lea, Request(lea.id, "tab", tuple(decisions)), variable.id)
    topics = codebook.variable(study, "topics")
    edits.merge(study, topics, topics.categories[2], topics.categories[0])
    topics = codebook.variable(study, "topics")
    price, staff, speed, _ = topics.categories
    renamed = replace(topics, categories=(price, replace(staff, name="people"), speed))
    codebook.save(study, edits.with_variable(codebook.current(study), renamed))
    edits.send_again(study, variable, variable.categories[2])
    card = post(study, ann, want=3).cards[0]
    post(study, ann, [answer(study, card, tone="good", topics=("people",))], want=3)

    for name, role in (("machine", "model"), ("Dee", "crowd")):
        rows = [(f"i{n}", name, TONES[(n + (n % 5 == 0)) % 3]) for n in range(0, 150, 2)]
        pd.DataFrame(rows, columns=["id", "coder", "tone"]).to_csv(folder / f"{name}.csv", index=False)
        run("import-codings", study.path, folder / f"{name}.csv", "--role", role)
    run("imports", study.path, "--set-aside", 2)
    (folder / "act.txt").write_text(LAW)
    run("import", study.path, folder / "act.txt")
    items.exclude(study, [149], "Not in English")
    coders.revoke(study, cy)
    erasure.erase(study, gone)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with Study.create(folder / "format-1.db", About("A study of format 1", made_up=True)) as study:
            fill(study, folder)
        with zipfile.ZipFile(Path(__file__).with_name("study.zip"), "w", zipfile.ZIP_DEFLATED) as archive:
            archive.write(study.path, study.name)
            for export in EXPORTS:
                run("export", study.path, export, "-o", folder / "out.csv")
                archive.write(folder / "out.csv", f"exports/{export}.csv")
