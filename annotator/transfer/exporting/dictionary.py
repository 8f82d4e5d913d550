"""What each exported column means."""

from collections.abc import Mapping, Sequence

import pandas as pd

from annotator.core.codebook import Variable

_MEANINGS = {
    "id": "The item's id.",
    "item_id": "The item's id.",
    "text": "The item's text.",
    "coder": "Who gave the answer.",
    "role": "lead, expert, crowd, or model for imported machine labels.",
    "variable": "The codebook's variable.",
    "kind": "The variable's kind: nominal, ordinal or multi-label.",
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
    "note": "The coder's note; empty where names are replaced.",
    "probability": "The model's probability for the predicted label. A close call goes to the rarer category.",
    "source": "Always model: this is a prediction and no person's label.",
    "coded": "1 if people labelled the item; its prediction is then by a model that did not see that label.",
}


def dictionary(files: Mapping[str, Sequence[str]], own: int, variables: Sequence[Variable]) -> pd.DataFrame:
    """A row for each column of each file. In all but the history, the last `own` are the user's."""
    meanings = _MEANINGS | {
        name: text
        for variable in variables
        for name, text in _of_variable(variable).items()
        if name not in _MEANINGS
    }
    rows = []
    for file, columns in files.items():
        ours = len(columns) - (0 if file.startswith("history") else own)
        for place, name in enumerate(columns):
            rows.append(
                (
                    file,
                    name,
                    meanings.get(name, "A variable's label.")
                    if place < ours
                    else "A column of the imported file.",
                )
            )
    return pd.DataFrame(rows, columns=["file", "column", "meaning"])


def _of_variable(variable: Variable) -> dict[str, str]:
    name = variable.name
    return {
        name: f"The final label ({variable.kind}): {', '.join(variable.names)}. Empty if uncoded or tied.",
        f"{name}_source": "Who decided the label: lead, experts, crowd, majority, dawid-skene, or tie for nobody.",
        f"{name}_codings": "How many people coded the item.",
        f"{name}_agreement": "The share of them who gave the final label.",
        **{f"{name}: {category}": f"1 if the label includes {category}." for category in variable.names},
        **{f"p_{category}": f"The model's probability for {category}." for category in variable.names},
    }
