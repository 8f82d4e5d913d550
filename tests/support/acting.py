"""Coders' acts, without a browser."""

import itertools

import pandas as pd

from annotator.coding.queue.answers import Answer
from annotator.coding.queue.exchange import DeckRequest, exchange
from annotator.core import codebook, coders, codings

_keys = itertools.count()


def imported(study, rows, variable=None):
    """Stores rows of item id, coder, role and label."""
    table = pd.DataFrame(rows, columns=["item_id", "coder", "role", "label"])
    return codings.add_codings(study, codebook.variable(study, variable), table)


def post(study, coder, answers=(), want=5):
    with study.write():
        return exchange(
            study, coder, DeckRequest(coder.id, "tab", tuple(answers), want=want), iter(()), now=0
        )


def dealt(study, name, role="expert", want=5):
    coder = coders.add(study, name, role)
    return coder, post(study, coder, want=want).cards


def answer(study, card, state="coded", note="", **labels):
    """An answer under today's codebook, with labels by variable name."""
    values = {}
    for name, label in labels.items():
        variable = codebook.variable(study, name)
        values[variable.id] = tuple(int(id) for id in variable.value(label).split(",") if id)
    version = codebook.current(study).version
    return Answer(f"key{next(_keys)}", "tab", card["round"], card["item"], state, version, values, note)
