"""A variable's categories as statements about a text, which a model trained on inference can judge."""

import re

from annotator.core import codebook
from annotator.core.codebook import Variable
from annotator.core.codebook.model import DEFAULT_VARIABLE, YES, normalised_name
from annotator.core.study import Study, cached_per_revision

MOST_CATEGORIES = 8  # Each takes a pass over every text.
LONGEST_DEFINITION = 200  # characters
_FIRST_SENTENCE = re.compile(r".{20,}?[.!?](?= [A-Z])|.*")
_WORD = re.compile(r"[^\W\d_]{3}")


def hypotheses(variable: Variable) -> tuple[str, ...]:
    """One for each category. There are none for too many categories, or for codes that say nothing, such as "2"."""
    if not (1 if variable.multi else 2) <= len(variable.standing) <= MOST_CATEGORIES:
        return ()
    names = [": ".join(above.name for above in variable.path(each)) for each in variable.standing]
    definitions = [_first_sentence(each.definition) for each in variable.standing]
    if len(names) == 2 and normalised_name((yes := variable.category_of_interest).name) in YES:
        if variable.name == DEFAULT_VARIABLE and not any(definitions):
            return ()
        names = [variable.name if each == yes else f"not {variable.name}" for each in variable.standing]
    if not _WORD.search(" ".join(names + definitions)):
        return ()
    return tuple(
        f"This text is {' '.join(name.replace('_', ' ').split())}"
        + (f": {definition}" if definition else ".")
        for name, definition in zip(names, definitions, strict=True)
    )


@cached_per_revision
def by_variable(study: Study) -> dict[Variable, tuple[str, ...]]:
    """Of the variables that have any."""
    return {each: found for each in codebook.current(study).categorical if (found := hypotheses(each))}


def _first_sentence(text: str) -> str:
    return _FIRST_SENTENCE.findall(" ".join(text.split())[:LONGEST_DEFINITION])[0]
