"""The order of categories. It comes from numbers, from well-known scales or from a person, never from the alphabet."""

import re
from collections.abc import Collection

from annotator.common.errors import UserError
from annotator.core.codebook import Variable

# Each from lowest to highest. Words between bars share a step.
_SCALES = (
    "none, very low, low, medium|moderate|mid|middle, high, very high",
    "very negative, negative|neg, somewhat negative, neutral|neu, somewhat positive, positive|pos, very positive",
    "strongly disagree, disagree, somewhat disagree, neutral|neither agree nor disagree, somewhat agree, "
    "agree, strongly agree",
    "never, rarely|seldom, sometimes, often, very often, always",
    "very poor, poor, fair, good, very good, excellent",
    "far left, left, centre|center, right, far right",
    "none, weak, moderate, strong",
    "niedrig|gering, mittel, hoch",
    "sehr negativ, negativ, neutral, positiv, sehr positiv",
    "négatif, neutre, positif",
    "negativo, neutral|neutro, positivo",
)
_STEPS = [
    {word: step for step, words in enumerate(scale.split(", ")) for word in words.split("|")}
    for scale in _SCALES
]
_LEADING_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?(?![\w.])|\d+(?=\.)")


def in_order(names: Collection[str]) -> list[str] | None:
    """The names from lowest to highest if they start with numbers or are steps of a well-known scale."""
    numbers = {name: float(match[0]) for name in names if (match := _LEADING_NUMBER.match(name))}
    if len(numbers) == len(names):
        return sorted(names, key=lambda name: (numbers[name], name))
    for steps in _STEPS:
        if all(name.casefold() in steps for name in names):
            return sorted(names, key=lambda name: (steps[name.casefold()], name))
    return None


def check_order(variable: Variable) -> None:
    """Refuse to treat a variable as a scale if its categories are merely in alphabetical order."""
    names = variable.names
    alphabetical = names == sorted(names, key=str.casefold)
    if variable.kind == "nominal" and len(names) > 2 and alphabetical and in_order(names) != names:
        raise UserError(
            f"The categories of {variable.name} ({', '.join(names[:10])}) are in alphabetical order, which says "
            "nothing about which is lower. Put them in order in the codebook and make the variable ordinal, "
            "or import the codings again and give their order (the import's option “order”)."
        )
