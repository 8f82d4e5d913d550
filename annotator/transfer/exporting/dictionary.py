"""What each exported column means."""

from collections.abc import Mapping, Sequence

import pandas as pd

from annotator.core.codebook import Variable
from annotator.transfer.exporting.tables import WITH_USER_COLUMNS

_MEANINGS = {
    "id": "The item's id.",
    "item_id": "The item's id.",
    "text": "The item's text.",
    "coder": "Who gave the answer.",
    "role": "lead, expert, crowd, or model for an LLM or another machine.",
    "variable": "The codebook's variable.",
    "kind": "The variable's kind: nominal, ordinal, multi-label, number or text.",
    "label": "The category; for a multi-label variable, a list of them.",
    "draw": "Why the item was handed out: random, active, test, picked or imported.",
    "state": "coded, unsure, skipped, undone or inapplicable.",
    "latest": "1 unless the coder changed this answer later in the round.",
    "sampled": "1 if the item is in the random sample.",
    "inclusion_probability": "The item's chance of being in the random sample; empty if it is excluded.",
    "excluded": "1 if the item was taken out of the corpus.",
    "blind": "1 if no prediction and nobody else's answer was on the coder's screen.",
    "round": "The stretch of coding in which the answer was given.",
    "version": "The version of the codebook at the time.",
    "seconds": "How long the coder took.",
    "time": "When the answer was stored, in UTC.",
    "note": "A person's note, which is empty where names are replaced, or a machine's reason.",
    "confidence": "A machine's probability for the answer that it gave.",
    "scale": "The categories of an ordinal variable, from lowest to highest.",
    "evidence": "The start and end of each passage that the answer rests on, as in 12-40;55-60.",
    "start": "How many characters of the text come before the passage.",
    "end": "Where it ends: the passage is text[start:end] in Python, and substr(text, start + 1, end) in R.",
    "passage": "The words of the passage.",
    "model": "The model that was asked for.",
    "reported_model": "What the endpoint called the model in its replies.",
    "host": "Where the texts were sent.",
    "first_date": "The day of the first reply, in UTC.",
    "last_date": "The day of the last reply, in UTC.",
    "answered": "How many items the machine answered.",
    "unanswered": "How many items it was asked about and gave no usable answer for.",
    "set_aside": "1 if its answers are set aside.",
    "temperature": "The sampling temperature that was asked for.",
    "max_tokens": "The longest reply that was allowed.",
    "codebook_version": "The version of the codebook that the prompt was written from.",
    "tokens_in": "The tokens sent.",
    "tokens_out": "The tokens received.",
    "settings": "The settings that the endpoint accepted, as JSON.",
    "answer_schema": "The JSON schema that replies had to follow.",
    "prompt": "The system message, which was sent before each text.",
    "probability": "The classifier's probability for the predicted label. A close call goes to the rarer category.",
    "source": "Always model: this is a prediction and no person's label.",
    "coded": "1 if people labelled the item; its prediction is then by a classifier that did not see that label.",
}
_OF_A_MACHINE = "This machine's answer, which is no person's label."


def dictionary(files: Mapping[str, Sequence[str]], own: int, variables: Sequence[Variable]) -> pd.DataFrame:
    """A row for each column of each file. In the tables of items, the last `own` are the user's."""
    meanings = _MEANINGS | {
        name: text
        for variable in variables
        for name, text in _of_variable(variable).items()
        if name not in _MEANINGS
    }
    rows = []
    for file, columns in files.items():
        ours = len(columns) - (own if file.removesuffix(".csv") in WITH_USER_COLUMNS else 0)
        for place, name in enumerate(columns):
            rows.append(
                (
                    file,
                    name,
                    meanings.get(name, _OF_A_MACHINE if "_machine_" in name else "A variable's label.")
                    if place < ours
                    else "A column of the imported file.",
                )
            )
    return pd.DataFrame(rows, columns=["file", "column", "meaning"])


def _of_variable(variable: Variable) -> dict[str, str]:
    name = variable.name
    return {
        name: f"The final label ({', '.join([variable.kind, *variable.names])}). Empty if uncoded or tied.",
        f"{name}_source": "Who decided the label: lead, experts, crowd, majority, dawid-skene, median or tie.",
        f"{name}_rank": "The label's place on the scale, from 1 for the lowest.",
        **{
            f"{name}_depth_{depth}": f"The label's code at depth {depth} of the tree."
            for depth in range(1, variable.depth)
        },
        **{
            f"label_depth_{depth}": f"The answer's code at depth {depth} of the tree."
            for depth in range(1, variable.depth)
        },
        f"{name}_codings": "How many people coded the item.",
        f"{name}_agreement": "The share of them who gave the final label.",
        **{f"{name}: {category}": f"1 if the label includes {category}." for category in variable.names},
        **{f"p_{category}": f"The classifier's probability for {category}." for category in variable.names},
    }
