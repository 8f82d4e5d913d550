"""Packets that come back twice, in parts, late, changed or to the wrong study."""

import itertools
import json
import re

import pytest

import intercoder
from annotator.coding.packets import html_file, packets, returns
from annotator.common.errors import UserError
from annotator.core import codebook, codebook_edits, coders, codings, plan, sample
from annotator.core.plan import CodingPlan
from annotator.transfer import erasure
from annotator.transfer.backups import restoring
from tests.support.acting import dealt, imported

_clock = itertools.count(1_700_000_000_000)


def embedded(content):
    return json.loads(re.search(r'id="packet">(.*?)</script>', content.decode(), re.DOTALL)[1])


class Away:
    """A packet's coder, who does what the deck in the file does."""

    def __init__(self, study, name="Ann", size=4, content=None):
        self.packet = None if content else packets.make(study, name, size, "expert")
        self.data, self.answers = embedded(content or html_file.content(study, self.packet)), []
        self.items = [card["item"] for card in self.data["cards"]]

    def say(self, position, category=0, **changes):
        card, book = self.data["cards"][position], self.data["codebook"]
        values = {book["variables"][0]["id"]: [book["variables"][0]["categories"][category]["id"]]}
        answer = {"key": f"{next(_clock)}-x", "tab": "packet", "state": "coded", "values": values}
        self.answers.append(
            answer | {"round": card["round"], "item": card["item"], "version": book["version"]} | changes
        )
        return self

    def file(self):
        return json.dumps(self.data["address"] | {"answers": self.answers}).encode()


def given(study):
    rows = codings.codings(study, codebook.variable(study))
    return dict(zip(zip(rows["coder"], rows["item"], strict=True), rows["label"], strict=True))


def test_packets_keep_the_quotas_and_the_sample_until_they_are_recalled(study):
    plan.set_plan(study, CodingPlan(random_share=1, random_experts=1, sample_cap=10))
    ann, bo = Away(study, "Ann", 6), Away(study, "Bo", 6)
    assert (len(ann.items), len(bo.items)) == (6, 4)
    assert {*ann.items, *bo.items} == set(sample.members(study))
    with pytest.raises(UserError, match="No item is waiting"):
        Away(study, "Cy")
    assert coders.named(study, "Cy") is None
    returns.store(study, "a.json", ann.say(0).file())
    assert packets.recall(study, ann.packet) == 5
    assert {card["item"] for card in dealt(study, "Di", want=9)[1]} == set(ann.items[1:])
    assert returns.store(study, "late.json", ann.say(1).file()).new == 1
    assert packets.table(study)[["answered", "reserved", "state"]].values.tolist() == [
        [2, 0, "recalled"],
        [0, 4, "out"],
    ]


@pytest.mark.parametrize("order", [(0, 1, 1), (1, 0), (0, 0, 1, 0)])
def test_files_in_any_order_and_after_a_codebook_change_give_the_last_answers(study, order):
    ann = Away(study)
    first = ann.say(0).say(1).say(2, 2).file()
    ann.answers = ann.answers[2:]  # She goes on in another browser, which lacks two answers.
    files = [first, ann.say(0, 1).say(1, state="undone").say(3).file()]
    tone = codebook.variable(study)
    codebook_edits.merge(study, tone, tone.categories[2], tone.categories[1])
    for index in order:
        receipt = returns.store(study, "a.json", files[index])
    assert given(study) == {
        ("Ann", ann.items[n]): label for n, label in {0: "bad", 2: "bad", 3: "good"}.items()
    }
    assert (receipt.new, receipt.changed, receipt.refused, receipt.unanswered) == (0, 0, 0, 1)
    assert packets.table(study)["reserved"].tolist() == [1]


def test_only_the_packets_own_items_count_and_other_files_are_named(study, new_study):
    ann, bo = Away(study), Away(study, "Bo")
    foreign = next(item for item in bo.items if item not in ann.items)
    content = ann.say(0).say(1, item=foreign).say(2, version=10**30).say(3, values={}).file()
    wrong = {
        "another study": (new_study(name="other.db"), content),
        "the packet itself": (study, html_file.content(study, ann.packet)),
        "changed on its way": (study, content[:-9]),
        "does not have": (study, content.replace(ann.packet.token.encode(), b"0")),
    }
    for reason, (into, data) in wrong.items():
        with pytest.raises(UserError, match=reason):
            returns.store(into, "a.json", data)
    receipt = returns.store(study, "a.json", b"\xef\xbb\xbf" + content)
    assert (receipt.new, receipt.refused, given(study)) == (1, 3, {("Ann", ann.items[0]): "good"})


def test_a_packet_outlives_a_restore_but_not_its_coders_erasure(study, tmp_path):
    study.copy(earlier := tmp_path / "earlier.db")
    ann = Away(study).say(0)
    restoring.restore(study, earlier)
    assert returns.store(study, "a.json", ann.file()).new == 1
    erasure.erase(study, ann.packet.coder)
    with pytest.raises(UserError, match="may have been erased"):
        returns.store(study, "a.json", ann.file())
    assert given(study) == {} and packets.table(study).empty


def test_a_packet_tells_nothing_of_draws_codings_or_hidden_columns(study):
    imported(study, [(f"i{n}", "Secret Sam", "crowd", "bad") for n in range(60)])
    plan.set_plan(study, CodingPlan(random_experts=1))
    data = Away(study).data
    assert {key for card in data["cards"] for key in card} == {
        "id",
        "round",
        "item",
        "text",
        "fields",
        "before",
        "after",
    }
    assert not re.search("Secret|random|active|group", json.dumps(data))


def test_the_commands_and_python(study, cli, tmp_path):
    out, back = tmp_path / "ann.html", tmp_path / "back.json"
    assert "--role" in cli("packet", "make", study.path, "Ann", "--out", out, fails=True).stderr
    cli(
        "packet",
        "make",
        study.path,
        "Ann",
        "--role",
        "expert",
        "--out",
        tmp_path / "no" / "a.html",
        fails=True,
    )
    cli("packet", "make", study.path, "Ann", "--role", "expert", "--items", 3, "--out", out)
    back.write_bytes(Away(study, content=out.read_bytes()).say(0).say(1).file())
    printed = cli("packet", "read", study.path, back, back, "--format", "json").stdout
    assert [(row["new"], row["already_there"]) for row in json.loads(printed)] == [(2, 0), (0, 2)]
    assert "queue: 1." in cli("packet", "recall", study.path, 1).stderr
    with intercoder.open(study.path) as opened:
        assert opened.packet_list().values.tolist() == [[1, "Ann", 3, 2, 0, "recalled"]]


def test_a_packet_after_a_pilot_says_what_waits_and_what_changed(study):
    plan.start_round(study, "", "pilot", size=6)
    first = Away(study)
    assert packets.still_waiting(study, first.packet.coder) == 2
    codebook_edits.add_example(study, codebook.variable(study), "good", "Splendid.")
    second = Away(study)
    with pytest.raises(UserError, match="End it under Pilots"):
        Away(study)
    plan.start_round(study, "")
    told = [away.data["codebook"]["changes"] for away in (first, second, Away(study), Away(study, "Bo"))]
    assert told == [[], ["tone: “good” has different examples."], [], []]
