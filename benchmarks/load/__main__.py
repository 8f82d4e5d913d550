"""500 workers answer every 2 s for 5 minutes on 100,000 texts; then 200 more arrive within a minute."""

import multiprocessing
import os
import tempfile
import time
from concurrent.futures import Future, ProcessPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

import click
import numpy as np
import psutil

from annotator.coding.crowd import jobs, questions, sign_up, worker_stages
from annotator.core import codebook, coders, items
from annotator.core.study import Study
from annotator.model.training.status import status
from annotator.server import access
from benchmarks import first_release
from benchmarks.load import browsers, crowd
from db import connection
from tests.support.clients import audit
from tests.support.harness import Server
from tests.support.kills import children


def make_job(study: Study) -> jobs.CrowdJob:
    """One item in ten is a hidden test question. The pass mark is 0, as answers are random."""
    variable = codebook.variable(study)
    key = {variable.id: str(variable.categories[0].id)}
    questions.put(study, [(item, key) for item in items.corpus(study)[:30]])
    return jobs.save(
        study, jobs.CrowdJob(most_workers=1000, items_each=200, practice=0, test_size=0, threshold=0)
    )


def enrol(study: Study, job: jobs.CrowdJob, count: int) -> dict[int, str]:
    """The cookie of each of so many workers who signed up over the last ten minutes."""
    cookies = {}
    with study.write():
        for number in range(count):
            token, joined = coders.new_token(), time.time() - 660 + 600 * number / count
            coder = sign_up.sign_up(study, job, f"steady{number}", token, joined)
            worker_stages.go_on(study, coder, "instructions", time.time())
            cookies[coder.id] = f"{access.coder_cookie(study)}={token}"
    return cookies


def commit_time(study: Study) -> float:
    """The baseline: what this disk takes for one durable commit."""
    start = time.perf_counter()
    for _ in range(200):
        with study.write():
            pass
    return (time.perf_counter() - start) / 200


def report(name: str, outcome: crowd.Outcome, study: Study, commit: float) -> None:
    p50, p95, p99, worst = 1000 * np.percentile([wait for _, wait in outcome.waits], [50, 95, 99, 100])
    faults = audit(study, outcome.acknowledged)
    print(
        f"{name}: {len(outcome.acknowledged):,} answers, errors {dict(outcome.errors)}, lost or doubled {len(faults)}"
    )
    print(f"  answer to reply: p50 {p50:.0f}, p95 {p95:.0f}, p99 {p99:.0f}, worst {worst:.0f} ms", end="; ")
    print(f"p99 is {p99 / 1000 / commit:.0f} bare commits of {1000 * commit:.2f} ms")


def watch(server: Server, study: Study, start: float, seconds: float) -> None:
    process = psutil.Process(server.process.pid)
    for step in range(11):
        time.sleep(max(0, start + seconds * step / 10 - time.time()))
        megabytes = [each.memory_info().rss / 1e6 for each in (process, *children(server))]
        print(
            f"  {seconds * step / 10:4.0f} s: server {megabytes[0]:.0f} MB and {process.cpu_percent():.0f}% of a core, "
            f"learner and writer {sum(megabytes[1:]):.0f} MB, ranking rests on {status(study).labels} labels",
            flush=True,
        )


def wrong_presses(study: Study, pressed: list[list[tuple[int, str]]]) -> int:
    ids = {category.key: str(category.id) for category in codebook.variable(study).categories}
    sql = "SELECT item_id, value FROM codings JOIN workers USING (coder_id) WHERE platform_id = ? ORDER BY id"
    stored = [connection.frame(study.db, sql, [f"browser{n}"]).values.tolist() for n in range(len(pressed))]
    return sum(
        rows != [[item, ids[key]] for item, key in keys] for rows, keys in zip(stored, pressed, strict=True)
    )


def received(queue: object, sender: Future) -> object:
    while queue.empty():
        if sender.done():
            sender.result()
        time.sleep(0.05)
    return queue.get()


@click.command()
@click.option("--coders", "count", default=500)
@click.option("--browsers", "real", default=10, help="How many of the coders are real browsers.")
@click.option("--seconds", default=300)
@click.option("--arrivals", default=200)
@click.option("--texts", default=100_000)
def main(count: int, real: int, seconds: int, arrivals: int, texts: int) -> None:
    spawn = multiprocessing.get_context("spawn")
    with tempfile.TemporaryDirectory() as name, spawn.Manager() as manager:
        os.environ.setdefault("INTERCODER_CACHE", str(Path(name, "cache")))
        study = Study.open(first_release.build(Path(name, "load.db"), texts, coded=500))
        job, commit = make_job(study), commit_time(study)
        cookies, server = enrol(study, job, count - real), Server(Path(name))
        with server, ProcessPoolExecutor(3, spawn) as pool:
            link, ready, go = jobs.link(study, job, server.url), manager.Queue(), manager.Queue()
            links = [f"{link}?PROLIFIC_PID=browser{number}" for number in range(real)]
            files = received(ready, working := pool.submit(browsers.work, links, ready, go, seconds))
            received(
                ready, leading := pool.submit(browsers.lead, server.owner_link(study), ready, go, seconds)
            )
            start = received(
                ready, steady := pool.submit(crowd.steady, server.url, study.name, cookies, seconds, ready)
            )
            go.put(start)
            go.put(start)
            watch(server, study, start, seconds)
            report(f"{count - real} simulated workers", steady.result(), study, commit)
            pressed = working.result()
            print(
                f"{real} browsers: {sum(map(len, pressed)):,} presses, {wrong_presses(study, pressed)} browsers off"
            )
            print(
                "the lead's pages:",
                ", ".join(f"{t} {np.median(s):.1f} s" for t, s in leading.result().items()),
            )
            if arrivals:
                rush = pool.submit(
                    crowd.rush, server.url, study.name, urlsplit(link).path, files, arrivals, 60
                ).result()
                report(f"{len(rush.arrivals)} arrivals, {len(files)} files each", rush, study, commit)
                p50, worst = np.percentile(rush.arrivals, [50, 100])
                print(f"  link to first item: p50 {p50:.2f} s, worst {worst:.2f} s")
        print("tracebacks in the server's log:", server.log.count("Traceback"))
        print(server.log.partition("Traceback")[2][:3000], end="")


if __name__ == "__main__":
    main()
