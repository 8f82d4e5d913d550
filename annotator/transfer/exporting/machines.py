"""The machines export: a row for each LLM or imported model, with its prompt and settings."""

import json

import pandas as pd

from annotator.core import machines
from annotator.core.study import Study

_NUMBERS = (
    "answered",
    "unanswered",
    "set_aside",
    "temperature",
    "max_tokens",
    "codebook_version",
    "tokens_in",
    "tokens_out",
)
COLUMNS = (
    "coder",
    "model",
    "reported_model",
    "host",
    "first_date",
    "last_date",
    *_NUMBERS,
    "settings",
    "answer_schema",
    "prompt",
)


def machine_rows(study: Study) -> pd.DataFrame:
    """Of a machine whose answers were imported, only the name and the counts are known."""
    rows = []
    for machine in machines.described(study):
        row = {
            "coder": machine.coder,
            "answered": machine.answered,
            "unanswered": machine.unanswered,
            "set_aside": int(machine.set_aside),
        }
        if version := machine.version:
            prompt = version.prompt
            row |= {
                name: getattr(prompt, name)
                for name in ("model", "host", "temperature", "max_tokens", "codebook_version")
            }
            row |= {
                name: getattr(machine, name)
                for name in ("first_date", "last_date", "tokens_in", "tokens_out")
            }
            row |= {
                "reported_model": version.reported_model,
                "settings": json.dumps(version.accepted),
                "answer_schema": json.dumps(prompt.schema, ensure_ascii=False),
                "prompt": prompt.text,
            }
        rows.append(row)
    types = {
        name: float if name == "temperature" else "Int64" if name in _NUMBERS else "str" for name in COLUMNS
    }
    return pd.DataFrame(rows, columns=list(COLUMNS)).astype(types)
