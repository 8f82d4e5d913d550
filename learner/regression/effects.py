"""A logit's coefficients as average changes in the outcome's probability."""

from collections.abc import Sequence

import numpy as np

from learner.regression.design import products
from learner.regression.fit import Estimates, Fit
from learner.regression.glm import mean_and_slope


def average_effects(fit: Fit, predictors: Sequence[tuple[Sequence[int], bool]]) -> Estimates:
    """An effect for each column of each predictor, with errors by the delta method.

    A predictor is its columns of the table, and whether they indicate categories. A category's effect is the
    mean change from the reference category; a number's is the mean slope. Interactions are followed through.
    """
    design, terms, beta = fit.design, fit.data.terms, fit.solution.coefficients
    shares = fit.weights * fit.solution.used / fit.weights.sum()
    linear, values, gradients = design @ beta, [], []
    mean, slope = mean_and_slope(linear, logit=True)

    for columns, indicators in predictors:
        moved = [place for place, term in enumerate(terms) if set(term) & set(columns)]
        rest = linear - design.dense[:, moved] @ beta[moved]
        reference, reference_slope = mean_and_slope(rest, logit=True)
        for column in columns:
            own = [place for place in moved if column in terms[place]]
            # What each of its terms is multiplied by: the terms with this column at 1.
            partners = products(fit.table, [tuple(c for c in terms[place] if c != column) for place in own])
            change = partners @ beta[own]
            if indicators:
                changed, changed_slope = mean_and_slope(rest + change, logit=True)
                values.append(shares @ (changed - reference))
                found = design.sums(shares * (changed_slope - reference_slope))
                found[moved] = 0
                found[own] = partners.T @ (shares * changed_slope)
            else:
                values.append(shares @ (slope * change))
                found = design.sums(shares * slope * (1 - 2 * mean) * change)
                found[own] += partners.T @ (shares * slope)
            gradients.append(found)
    return fit.with_errors(np.array(values), fit.solution.information.solve(np.column_stack(gradients)))
