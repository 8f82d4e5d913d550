"""What each LLM coder has done so far, as a table and in a sentence."""

import pandas as pd

from annotator.coding.llm import runs, versions
from annotator.common.plurals import counted
from annotator.core import items, machines
from annotator.core.study import Study
from db import machines as stored

COLUMNS = [
    "name",
    "version",
    "coder",
    "model",
    "reported_model",
    "host",
    "answered",
    "unanswered",
    "tokens_in",
    "tokens_out",
    "cost",
]


def table(study: Study, name: str | None = None) -> pd.DataFrame:
    """A row for each version. `coder` is empty until it has been run, and `cost` until prices were given."""
    by_version = {each.version.id: each for each in machines.described(study) if each.version}
    rows = []
    for version in sorted(machines.versions(study, name), key=lambda each: (each.name, each.number)):
        machine = by_version.get(version.id, machines.Machine("", False, 0, 0))
        own = [run for run in runs.history(study, version.name) if run.version == version.number]
        costs = [run.cost for run in own if run.options.input_price is not None]
        who = (version.name, version.number, machine.coder)
        where = (version.prompt.model, version.reported_model, version.prompt.host)
        tokens = stored.usage(study.db, version.id)[1:3]
        rows.append(
            (*who, *where, machine.answered, machine.unanswered, *tokens, sum(costs) if costs else None)
        )
    return pd.DataFrame(rows, columns=COLUMNS).astype({"cost": float})


def standing(study: Study, name: str, number: int | None = None) -> str:
    """How far a version has come, and why any answers are missing."""
    version = versions.current(study, name, number)
    who = f"Version {version.number} of {name}" if version.number > 1 else name
    for machine in machines.described(study):
        if version.coder_id and machine.version == version:
            total = counted(len(items.corpus(study)), "text")
            missing = [
                f"{counted(count, 'text')} got no answer: {cause[:1].lower()}{cause[1:]}"
                for cause, count in stored.causes(study.db, version.coder_id).items()
            ]
            return " ".join([f"{who} has answered {machine.answered:,} of {total}.", *missing])
    if stored.usage(study.db, version.id)[0]:
        return f"{who} has been tried, but has not been run on your texts yet."
    return f"{who} has not coded any texts yet."
