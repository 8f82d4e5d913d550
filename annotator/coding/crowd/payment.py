"""What a lead needs to pay a job's workers, and to describe them."""

import json

import pandas as pd

from annotator.coding.crowd import accuracy
from annotator.coding.crowd.jobs import CrowdJob
from annotator.coding.crowd.workers import DROP_OUT_SECONDS, places_taken
from annotator.common.plurals import counted
from annotator.core.study import Study, cached_per_revision
from db import crowd as stored

ENDINGS = {
    "finished": "finished",
    "failed": "failed the test",
    "stopped": "stopped",
    "replaced": "came back too late",
    "closed": "closed before qualifying",
}


@cached_per_revision
def _seconds(study: Study) -> pd.Series:
    return pd.Series(stored.seconds(study.db), dtype=float)


def sheet(study: Study, job: CrowdJob, now: float) -> pd.DataFrame:
    """A row for each worker, by coder id.

    Columns: id (the platform's), coder, status, items (coded, hidden questions included), passed (skipped
    or unsure), minutes (from consent to the last sign of life), minutes_on_items (with an item on
    screen, practice and tests too), tests, accuracy, code (once the path has
    ended), set_aside, submission and started (UTC).
    """
    rows = stored.workers(study.db, job.id).set_index("coder_id")
    scores = accuracy.test_accuracy(study).set_index("coder_id").reindex(rows.index)
    endings = rows["ending"].fillna("").tolist()
    under_way = rows["stage"].map(lambda stage: "coding" if stage == "coding" else "qualifying")
    under_way = under_way.mask(rows["seen"] < now - DROP_OUT_SECONDS, "dropped out")
    return pd.DataFrame(
        {
            "id": rows["platform_id"],
            "coder": rows["name"],
            "status": [ENDINGS.get(ending, stage) for ending, stage in zip(endings, under_way, strict=True)],
            "items": rows["items"],
            "passed": rows["passed"],
            "minutes": ((rows["seen"] - rows["joined"]).astype(float) / 60).round(1),
            "minutes_on_items": (_seconds(study).reindex(rows.index, fill_value=0) / 60).round(1),
            "tests": scores["tests"].fillna(0).astype(int),
            "accuracy": scores["correct"] / scores["tests"],
            "code": rows["completion_code"].where(rows["ending"].notna(), ""),
            "set_aside": rows["set_aside"].astype(bool),
            "submission": rows["submission"],
            "started": pd.to_datetime(rows["joined"].astype(float), unit="s").dt.strftime("%Y-%m-%d %H:%M"),
        }
    )


def summary(study: Study, job: CrowdJob, now: float) -> str:
    finished = int((stored.workers(study.db, job.id)["ending"] == "finished").sum())
    working = places_taken(study, job, now) - finished
    return (
        f"In the job “{job.name}”, {finished:,} of {counted(job.most_workers, 'worker')} "
        f"{'has' if finished == 1 else 'have'} finished and {working:,} {'is' if working == 1 else 'are'} at work."
        + " It takes no new workers."
        * (not job.open)
    )


def background(study: Study, job: CrowdJob) -> pd.DataFrame:
    """The answers to the background questions: coder, question and answer, without the platform's ids."""
    rows = stored.workers(study.db, job.id)
    answers = zip(rows["name"].tolist(), rows["background"].tolist(), strict=True)
    return pd.DataFrame(
        [(name, *pair) for name, given in answers for pair in json.loads(given).items()],
        columns=["coder", "question", "answer"],
    )
