"""Coders who name one category differently. Until the names are merged, no verdict on them is fair."""

from collections.abc import Sequence

from annotator.analysis.agreement.scope import Scope
from annotator.core.codebook import Category
from learner.agreement.synonyms import likely_synonyms


def mismatches(within: Scope, coders: Sequence[str]) -> list[tuple[Category, Category]]:
    """Pairs of categories that may mean the same among these coders, the rarer one first."""
    if not within.variable.categorical:
        return []
    ratings = within.ratings.by(coders)
    named = {category.name: category for category in within.variable.standing}
    categories = [named[str(name)] for name in ratings.categories]
    return [(categories[rarer], categories[commoner]) for rarer, commoner in likely_synonyms(ratings)]


def objection(within: Scope, coders: Sequence[str]) -> str:
    """Why these coders cannot be judged against each other yet, or an empty string."""
    if not (pairs := mismatches(within, coders)):
        return ""
    listed = ", and ".join(f"“{one.name}” where others use “{other.name}”" for one, other in pairs)
    return (
        f"There is no verdict yet, because some coders use {listed}, and nobody uses both. "
        "If these are two names for one category, merge them in the codebook."
    )
