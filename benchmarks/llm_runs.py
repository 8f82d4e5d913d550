"""An LLM run through the command, against a stand-in on loopback that replays GPT-4's answers on `llm-media-bias`.

The stand-in takes 0.5 s for each reply. With `--url` and `--model`, a few texts go to a real server instead.
"""

import argparse
import json
import os
import random
import subprocess
import tempfile
import threading
import time
from pathlib import Path

import intercoder
from annotator.core import codebook, codings, machines
from annotator.core.study import Study
from benchmarks.coder_studies import study_of
from tests.support.datasets import read
from tests.support.harness import INTERCODER, wait_until
from tests.support.llm_endpoint import HANG, Received, StandIn, completion, error

SECONDS, AT_ONCE = 0.5, 32
TROUBLE = {
    "some": {"429": 0.02, "500": 0.01, "hang": 0.003, "nonsense": 0.01},
    "much": {"429": 0.06, "500": 0.04, "hang": 0.003, "nonsense": 0.03},
}


class Replay:
    def __init__(self, trouble: dict[str, float]) -> None:
        texts, given = read("llm-media-bias").set_index("id")["text"], read("llm-media-bias", "machine.csv")
        given = given[given["coder"] == "gpt-4"].set_index("item_id")["label"]
        self.answers = dict(zip(texts[given.index], given, strict=True))
        self.trouble, self.random, self.lock = trouble, random.Random(0), threading.Lock()
        self.kinds: list[str] = []
        self.last_reply = 0.0

    def __call__(self, request: Received) -> object:
        with self.lock:
            weights = [*self.trouble.values(), 1 - sum(self.trouble.values())]
            [kind] = self.random.choices([*self.trouble, "answer"], weights)
            self.kinds.append(kind)
        if kind in ("429", "500", "hang"):
            return {
                "429": error(429, "Rate limit.", retry_after=1),
                "500": error(500, "Error."),
                "hang": HANG,
            }[kind]
        time.sleep(SECONDS)
        self.last_reply = time.monotonic()
        answer = json.dumps({"label": self.answers[request.text], "reason": "Replayed."})
        return completion("Lorem ipsum." if kind == "nonsense" else answer)


def new_study(path: Path, url: str, model: str = "gpt-4") -> Study:
    texts = read("llm-media-bias")
    study = study_of(
        path, texts, texts[:40].rename(columns={"id": "item_id"}).assign(coder="experts", role="expert")
    )
    with intercoder.open(path) as opened:
        opened.llm_add("llm", url=url, model=model)
    return study


def command(study: Study, *options: str) -> subprocess.Popen[bytes]:
    arguments = [*INTERCODER, "llm", "run", str(study.path), "llm", "--yes", *options]
    return subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def throughput(folder: Path, trouble: str) -> None:
    with StandIn(replay := Replay(TROUBLE[trouble])) as endpoint:
        study = new_study(folder / "throughput.db", endpoint.url)
        start = time.monotonic()
        assert command(study).wait() == 0
        whole, sending = time.monotonic() - start, replay.last_reply - endpoint.received[0].time
    possible, [machine] = len(replay.answers) * SECONDS / AT_ONCE, machines.described(study)
    print({kind: replay.kinds.count(kind) for kind in (*replay.trouble, "answer")})
    print(
        f"{machine.answered} answers, {machine.unanswered} without; a faultless endpoint would take {possible:.1f} s"
    )
    print(f"first request to last reply: {sending:.1f} s ({possible / sending:.1%})")
    print(f"whole command: {whole:.1f} s ({possible / whole:.1%})")


def kills(folder: Path, texts: int = 600, times: int = 3) -> None:
    with StandIn(replay := Replay({})) as endpoint:
        study = new_study(folder / "kills.db", endpoint.url)
        variable = codebook.variable(study)
        for kill in range(1, times + 2):
            child = command(study, "--limit", str(texts - len(machines.answers(study, variable))))
            if kill <= times:
                wait_until(lambda kill=kill: len(endpoint.received) >= 150 * kill)
                child.kill()
            child.wait()
    rows = codings.history(study).query("coder == 'llm'")
    print(
        f"{times} kills: {len(rows)} codings of {rows['item'].nunique()} items for {texts} wanted; "
        f"{len(replay.kinds) - texts} requests paid twice, of at most {times * AT_ONCE} in flight"
    )


def real_server(folder: Path, url: str, model: str) -> None:
    study = new_study(folder / "real.db", url, model)
    with intercoder.open(study.path) as opened:
        print(
            *opened.llm_try("llm", limit=4).attrs["notes"],
            *opened.llm_run("llm", limit=8).attrs["notes"],
            sep="\n",
        )
    found = machines.answers(study, codebook.variable(study))
    print(found.merge(machines.reasons(study, codebook.variable(study), found["item"])).to_string())
    print(machines.described(study)[0].version.accepted, machines.described(study)[0].version.reported_model)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trouble", choices=TROUBLE, default="some", help="How often the stand-in fails.")
    parser.add_argument("--kills", action="store_true", help="Kill a run three times instead.")
    parser.add_argument("--url")
    parser.add_argument("--model")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        os.environ["INTERCODER_CONFIG"] = name
        if options.url:
            real_server(Path(name), options.url, options.model)
        elif options.kills:
            kills(Path(name))
        else:
            throughput(Path(name), options.trouble)


if __name__ == "__main__":
    main()
