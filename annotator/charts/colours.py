"""One colour for each category, the same on every page and in the report."""

from annotator.core.codebook import Variable

# Okabe and Ito's palette for colour-blind readers, then Paul Tol's muted one.
PALETTE = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#C9BC2E", "#8C8C8C"),
    *("#6655BB", "#44AA99", "#999933", "#CC6677", "#AA4499", "#117733", "#DDCC77", "#882255"),
)


def colours(variable: Variable) -> dict[str, str]:
    """By category name. A colour follows the category's age, so renaming and reordering keep it."""
    ages = sorted(category.id for category in variable.categories)
    return {category.name: PALETTE[ages.index(category.id) % len(PALETTE)] for category in variable.standing}


def scale(variable: Variable) -> dict[str, list[str]]:
    """For `altair.Color(field, scale=scale(variable))`."""
    return {"domain": variable.names, "range": list(colours(variable).values())}
