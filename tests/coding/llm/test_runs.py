import subprocess
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pandas as pd
import pytest

from annotator.coding.llm import replies, runs, scheduler
from annotator.common.errors import UserError
from annotator.core import codebook, codings, items, labels, machines, sample
from tests.support.harness import wait_until
from tests.support.llm_endpoint import HANG, Response, by_the_words, completion, error


def answers(study):
    return machines.answers(study, codebook.variable(study))


def number(request):
    return int(request.text.split()[1].rstrip(":"))


def test_a_run_stores_answers_and_asks_equal_texts_once(study, endpoint, cli):
    items.add_items(
        study, pd.DataFrame({"id": ["copy", "blank"], "text": [*items.texts(study, [1]), ""]}), "more"
    )
    endpoint.respond = lambda request: completion(by_the_words(request), chance=0.81)
    cli("llm", "add", study.path, "gpt", "--url", endpoint.url, "--model", "small")
    assert "60 texts" in cli("llm", "run", study.path, "gpt", "--dry-run").stderr and not endpoint.received
    said = cli("llm", "run", study.path, "gpt", "--input-price", 1000, "--output-price", 2000).stderr
    assert "127.0.0.1" in said and "61 of 61 items done, at a cost of 14.40" in said
    found = answers(study).sort_values("item")
    assert found["label"].tolist() == ["good", "bad", "mixed"] * 20 + ["good"]
    assert found["confidence"].tolist() == pytest.approx([0.81] * 61)
    assert machines.reasons(study, codebook.variable(study), [2])["reason"].item() == "It is **bad**."
    assert labels.labels(study, codebook.variable(study)).empty
    [machine] = machines.described(study)
    assert (machine.version.reported_model, machine.tokens_in, machine.tokens_out) == (
        "stand-in-2027",
        12000,
        1200,
    )
    cli("llm", "run", study.path, "gpt")
    assert len(endpoint.received) == 60


def test_what_is_no_answer_is_recorded_with_its_cause(study, endpoint, connect):
    odd = {
        1: (completion(None, refusal="I cannot help."), replies.REFUSED),
        2: (completion('{"tone": "good", "rea', finish="length"), replies.CUT_OFF),
        3: (completion("It is good, I think."), replies.MALFORMED),
        4: (completion({"tone": "great", "reason": ""}), replies.NOT_ALLOWED),
        5: (error(400, "This model's maximum context length is 8192 tokens."), replies.TOO_LONG),
        6: (error(400, "The response was filtered.", "content_filter"), replies.REFUSED),
        7: (completion({"tone": "good", "reason": ""}, finish="content_filter"), replies.REFUSED),
        8: (completion({"tone": None, "reason": ""}), replies.NOT_ALLOWED),
    }
    endpoint.respond = lambda request: (
        odd[number(request)][0] if number(request) in odd else by_the_words(request)
    )
    opened = connect(study)
    table = opened.llm_run("gpt")
    assert table[["answered", "unanswered"]].iloc[0].tolist() == [52, 8]
    assert "3 texts got no answer: the model refused" in table.attrs["notes"][1]
    causes = machines.reasons(study, codebook.variable(study), range(2, 10)).sort_values("item")["reason"]
    assert causes.tolist() == [cause for _, cause in odd.values()]
    endpoint.respond = by_the_words
    assert opened.llm_run("gpt")["answered"].item() == 52
    assert opened.llm_run("gpt", retry=True)[["answered", "unanswered"]].iloc[0].tolist() == [60, 0]
    assert len(endpoint.received) == 68


def test_failures_and_hangs_are_sent_again_after_retry_after(study, endpoint, connect, monkeypatch):
    monkeypatch.setattr(scheduler, "LEAST_PATIENCE", 0.5)
    first = [error(429, "Slow down.", retry_after=1), error(500, "Oops."), HANG, Response(200, "<html>")]
    failed = {}

    def respond(request):
        if len(endpoint.received) > 3 and first and request.text not in failed:
            failed[request.text] = first.pop()
            return failed[request.text]
        return by_the_words(request)

    endpoint.respond = respond
    assert connect(study).llm_run("gpt", concurrency=4)["answered"].item() == 60
    [limited] = [text for text, response in failed.items() if getattr(response, "status", 0) == 429]
    times = [request.time for request in endpoint.received if request.text == limited]
    assert times[1] - times[0] >= 1


def test_a_server_that_answers_one_request_at_a_time_is_not_asked_twice(
    study, endpoint, connect, monkeypatch
):
    monkeypatch.setattr(scheduler, "LEAST_PATIENCE", 0.2)
    line = ThreadPoolExecutor(1)
    endpoint.respond = lambda request: line.submit(time.sleep, 0.1).result() or by_the_words(request)
    connect(study).llm_run("gpt", limit=15)
    assert len(endpoint.received) == 15


@pytest.mark.parametrize(
    ("response", "words", "most"),
    [
        (error(401, "Incorrect API key provided."), "needs a key", 1),
        (error(404, "The model `small` does not exist.", "model_not_found"), "model called small", 1),
        (error(404, 'model "small" not found, try pulling it first'), "model called small", 1),
        (error(404, "Not Found"), "usually ends in /v1", 1),
        (error(429, "You exceeded your current quota.", "insufficient_quota"), "no credit left", 1),
        (error(429, "Come back tomorrow.", retry_after=7200), "break of 120 minutes", 1),
        (error(400, "System role not supported."), "rejected the request .System role not supported", 11),
        (error(503, "Overloaded."), "not answering: it reported error 503", 30),
        (error(504, "The request took too long."), "not answering: it reported error 504", 30),
        (Response(200, {"error": {"code": 402, "message": "Add money."}}), "no credit left", 1),
        (completion("{", finish="length"), "Allow a longer reply", 21),
        (completion("Hello!"), "none of the first 20 replies", 21),
    ],
)
def test_what_no_text_can_mend_stops_the_run_with_one_sentence(
    study, endpoint, connect, response, words, most
):
    endpoint.respond = lambda request: response
    with pytest.raises(UserError, match=words):
        connect(study).llm_run("gpt", concurrency=1)
    assert len(endpoint.received) <= most and answers(study).empty


def test_a_server_that_is_not_running_is_named(study, endpoint, connect):
    opened = connect(study)
    endpoint.__exit__()
    with pytest.raises(UserError, match="cannot be reached"):
        opened.llm_run("gpt")


def test_settings_that_an_endpoint_refuses_are_given_up_and_recorded(study, endpoint, connect):
    def respond(request):
        if "max_tokens" in request.body:
            return error(
                400, "Unsupported parameter: 'max_tokens' is not supported. Use 'max_completion_tokens'."
            )
        for name, status in (("temperature", 400), ("logprobs", 403), ("seed", 422)):
            if name in request.body:
                return error(status, f"Unsupported value: '{name}' is not supported with this model.")
        if request.body["response_format"]["type"] == "json_schema":
            return error(400, "This response_format type is unavailable now")
        return completion('<think>"bad"?</think>\n```json\n{"tone": "GOOD"}\n```')

    endpoint.respond = respond
    connect(study).llm_run("gpt", limit=3)
    assert answers(study)["label"].tolist() == ["good"] * 3
    assert machines.versions(study)[0].accepted == {
        "response_format": "json_object",
        "max_completion_tokens": 2000,
    }


@pytest.mark.parametrize("culprit", ["logprobs", "response_format", "the first text"])
def test_an_error_that_names_no_setting_costs_settings_only_if_that_helps(study, endpoint, connect, culprit):
    def respond(request):
        refused = culprit in request.body or (
            culprit == "the first text" and request.text == endpoint.texts[0]
        )
        return error(400, "Bad request.") if refused else by_the_words(request)

    endpoint.respond = respond
    assert connect(study).llm_run("gpt", limit=5)["answered"].item() == 5 - (culprit == "the first text")
    accepted = machines.versions(study)[0].accepted
    assert ("logprobs" in accepted) == (culprit == "the first text")
    assert accepted["response_format"] == ("text" if culprit == "response_format" else "json_schema")


def test_a_reply_in_parts_is_read_without_its_thoughts(study, endpoint, connect):
    thought, answer = ({"type": "text", "text": f'{{"tone": "{tone}"}}'} for tone in ("bad", "good"))
    message = {"content": [{"type": "thinking", "thinking": [thought]}, answer]}
    endpoint.respond = lambda request: Response(200, {"choices": [{"message": message}]})
    connect(study).llm_run("gpt", limit=1)
    assert answers(study)["label"].tolist() == ["good"]


def test_scattered_rate_limits_hold_up_no_other_text(study, endpoint, connect):
    """The answers wait for a request that goes out only if the places of the refused ones are filled at once."""
    opened, filled = connect(study), threading.Event()

    def respond(request):
        place = endpoint.texts.index(request.text)
        if place in (2, 6, 10):
            return error(429, "Slow down.", retry_after=800)
        if place == 16:
            opened.llm_pause("gpt")
            filled.set()
        return (not place or filled.wait(60)) and by_the_words(request)

    endpoint.respond = respond
    running = threading.Thread(target=connect(study).llm_run, args=["gpt"], kwargs={"concurrency": 13})
    running.start()
    assert filled.wait(60)
    running.join()


def test_an_endpoint_that_takes_few_requests_at_once_gets_fewer(study, endpoint, connect):
    places = threading.Semaphore(2)

    def respond(request):
        if not places.acquire(blocking=False):
            return error(429, "Too many at once.", retry_after=0.05)
        time.sleep(0.03)
        places.release()
        return by_the_words(request)

    endpoint.respond = respond
    assert connect(study).llm_run("gpt")["answered"].item() == 60


def test_texts_that_always_fail_or_hang_are_left_for_the_next_run(study, endpoint, connect, monkeypatch):
    monkeypatch.setattr(scheduler, "LEAST_PATIENCE", 0.01)
    monkeypatch.setattr(scheduler, "MOST_TIMEOUTS", 2)
    odd = dict.fromkeys((3, 5, 7), error(500, "Oops.")) | {9: HANG}
    endpoint.respond = lambda request: odd.get(number(request)) or by_the_words(request)
    opened = connect(study)
    assert "texts got no reply" in opened.llm_run("gpt", concurrency=4).attrs["notes"][0]
    endpoint.respond = by_the_words
    assert opened.llm_run("gpt")["answered"].item() == 60


def test_a_cap_is_never_passed_even_by_the_longest_replies(study, endpoint, connect):
    endpoint.respond = lambda request: completion(by_the_words(request), tokens=(250, 100))
    opened = connect(study, max_tokens=100)
    table = opened.llm_run("gpt", input_price=1000, output_price=10_000, cap=20)
    assert 17 < len(endpoint.received) * 1.25 == table["cost"].item() <= 20
    assert "spending cap" in table.attrs["notes"][0]
    assert opened.llm_run("gpt", dry_run=True)["cost"].item() == pytest.approx(75 - table["cost"].item())


def test_a_limit_takes_items_whatever_the_sample(new_study, endpoint, connect):
    study = new_study(400)
    sample.draw(study, 100)
    connect(study).llm_run("gpt", limit=100)
    assert 12 < answers(study)["item"].isin(sample.members(study)).sum() < 38
    assert 150 < answers(study)["item"].mean() < 250


def test_a_changed_prompt_or_model_is_a_coder_of_its_own(study, endpoint, connect):
    opened = connect(study)
    opened.llm_run("gpt", limit=5)
    book = codebook.current(study)
    codebook.save(study, replace(book, instructions="Mind irony."))
    assert "new version" in opened.llm_run("gpt", dry_run=True).attrs["notes"][0]
    opened.llm_run("gpt", limit=4)
    assert "Mind irony." in endpoint.received[-1].body["messages"][0]["content"]
    opened.llm_run("gpt", limit=1, version=1)
    endpoint.respond = lambda request: completion(by_the_words(request), model="stand-in-2028")
    with pytest.raises(UserError, match="now answers with stand-in-2028.*as version 3"):
        opened.llm_run("gpt")
    opened.llm_run("gpt", limit=2)
    assert Counter(answers(study)["coder"]) == {"gpt": 6, "gpt v2": 4, "gpt v3": 2}
    codebook.save(study, replace(codebook.current(study), instructions=book.instructions))
    assert opened.llm_run("gpt", dry_run=True)[["version", "texts"]].iloc[0].tolist() == [1, 54]


def test_a_run_is_alone_and_can_be_paused_from_elsewhere(study, endpoint, connect):
    opened, go = connect(study), threading.Event()
    endpoint.respond = lambda request: (len(endpoint.received) < 4 or go.wait()) and by_the_words(request)
    running = threading.Thread(target=connect(study).llm_run, args=["gpt"], kwargs={"concurrency": 1})
    running.start()
    wait_until(lambda: len(endpoint.received) == 4)
    with pytest.raises(UserError, match="running already"):
        opened.llm_run("gpt")
    assert opened.llm_pause("gpt")
    go.set()
    running.join()
    assert len(answers(study)) == len(endpoint.received) == 4
    assert runs.history(study, "gpt")[-1].summary == "4 of 60 items done. The run is paused."


def test_after_kill_9_only_the_requests_in_flight_are_paid_twice(study, endpoint, connect):
    opened = connect(study)

    def respond(request):
        time.sleep(0.02)
        if len(endpoint.received) >= 30:
            child.kill()
        return by_the_words(request)

    endpoint.respond = respond
    child = subprocess.Popen(
        [
            sys.executable,
            "-m",
            "intercoder.cli",
            "llm",
            "run",
            study.path,
            "gpt",
            "--concurrency",
            "4",
            "--yes",
        ]
    )
    assert child.wait() != 0
    assert runs.history(study, "gpt")[-1].state == "interrupted"
    endpoint.respond = by_the_words
    opened.llm_run("gpt")
    assert len(codings.history(study)) == answers(study)["item"].nunique() == 60
    assert 60 < len(endpoint.received) <= 64
