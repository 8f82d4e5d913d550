"""Why a regression, or one of its terms, cannot be estimated."""

import itertools

import numpy as np

from annotator.analysis.regression.model_frame import INTERCEPT, ModelFrame
from annotator.common.errors import UserError
from annotator.common.plurals import counted
from learner.regression.data import OUTCOME
from learner.regression.design import Design, Information, dummies, products
from learner.regression.glm import Collinear, NotEstimable, OneCluster, Undetermined

FEWEST_IN_CELL = 5
FEWEST_PER_LEVEL = 10  # labels, on average, for a logit's fixed effects


def check_labels(frame: ModelFrame) -> None:
    """Refuse what the true labels cannot support. Predictions alone would hide it."""
    data = frame.data
    table, titles = (
        data.filled(data.labels)[data.answered],
        [term for each in frame.factors for term in each.terms],
    )
    for column in data.coded:
        ones = int(table[:, column].sum())
        if min(ones, len(table) - ones) < FEWEST_IN_CELL:
            raise UserError(
                f"{titles[column]} holds for {ones:,} of the {len(table):,} labelled items of the random sample, and "
                f"a regression needs at least {FEWEST_IN_CELL} of each kind. Draw and code more items."
            )
    if np.ptp(table[:, OUTCOME] if OUTCOME in data.coded else data.table[:, OUTCOME]) == 0:
        raise UserError(f"{titles[OUTCOME]} is the same for every item, so there is nothing to explain.")
    levels = int((data.levels.max(axis=0, initial=0) + 1).sum())
    if data.logit and not data.complete and len(table) < FEWEST_PER_LEVEL * levels:
        raise UserError(
            f"The fixed effects have {levels:,} groups, and a logit is biased with fewer than {FEWEST_PER_LEVEL} "
            f"labels for each; the random sample has {len(table):,}. Use a linear regression, or code more items."
        )
    coded = [(), *((column,) for column in data.coded if column != OUTCOME)]
    design = Design(products(table, coded), dummies(data.levels[data.answered, :0]))
    if (term := Information(design, np.ones(len(table))).first_collinear()) is not None:
        raise UserError(
            f"{titles[coded[term][0]]} follows from the other categories among the predictors (they are collinear). "
            "Leave one of them out, as the reference."
        )


def cause(frame: ModelFrame, error: NotEstimable) -> str:
    outcome = frame.factors[0].name
    if error.term is None:
        return f"Too many groups of the fixed effects have too few labels, or only one value of {outcome}, for a logit."
    term = frame.terms[error.term]
    if isinstance(error, OneCluster):
        return (
            f"{term} rests on a single value of {frame.specification.cluster}, so it has no clustered error."
        )
    if isinstance(error, Undetermined):
        return f"The random sample has too few labels to tell {term} from the rest of this regression."
    if not isinstance(error, Collinear):
        return (
            f"{term} predicts {outcome} perfectly in these data (separation), as when a group has no case of it, "
            "so its coefficient would be infinite."
        )
    if not products(frame.data.table, [frame.data.terms[error.term]]).any():
        return f"No item has {term} (an empty cell)."
    others = (
        "the fixed effects and the other predictors" if frame.specification.fixed else "the other predictors"
    )
    return f"{term} does not vary, or follows from {others} (they are collinear)."


def explained(frame: ModelFrame, error: NotEstimable) -> str:
    more = "code more items, " * (not frame.data.complete)
    ways = {
        Collinear: "Leave it out.",
        Undetermined: "Code more items, or use fewer predictors.",
        OneCluster: "Leave it out, or cluster by a finer column.",
    }
    way_out = ways.get(type(error), f"Use a linear regression, {more}or leave it out.")
    return f"{cause(frame, error)} {way_out}"


def thin_terms(frame: ModelFrame) -> dict[str, str]:
    """A note for each term that compares a cell in which the sample has too few labels to correct anything."""
    data, notes = frame.data, {}
    table = data.filled(data.labels)[data.answered]
    owner = {column: at for at, own in enumerate(frame.columns) for column in own}
    titles = [term for each in frame.factors for term in each.terms]
    for name, term in zip(frame.terms, data.terms, strict=True):
        if OUTCOME not in data.coded and not set(term) & set(data.coded):
            continue
        sides = []
        for column in term:
            each = frame.factors[owner[column]]
            if each.indicators:
                base = f"{each.name}={each.reference}" if each.reference else f"not {titles[column]}"
                at_base = ~table[:, frame.columns[owner[column]]].any(axis=1)
                sides.append([(titles[column], table[:, column] == 1), (base, at_base)])
        for cell in itertools.product(*sides) if sides else ():
            outcomes = table[np.all([rows for _, rows in cell], axis=0), OUTCOME]
            described = " and ".join(title for title, _ in cell)
            if len(outcomes) < FEWEST_IN_CELL:
                notes[name] = (
                    f"The random sample has only {counted(len(outcomes), 'labelled item')} with {described}."
                )
            elif data.logit and np.ptp(outcomes) == 0 and (OUTCOME in data.coded or len(cell) > 1):
                notes[name] = (
                    f"All labelled items of the random sample with {described} have the same outcome."
                )
            if name in notes:
                if cell[0][0] != titles[term[0]] and len(term) == 1 and INTERCEPT in frame.terms:
                    notes[INTERCEPT] = notes[name]
                break
    return notes
