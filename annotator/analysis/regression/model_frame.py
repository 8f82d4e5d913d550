"""A specification and a study as the arrays of one regression."""

import itertools
from dataclasses import dataclass

import numpy as np
import pandas as pd

from annotator.analysis.findings.evidence import Source, VariableEvidence
from annotator.analysis.regression.factors import Factor, factor, levels
from annotator.analysis.regression.specification import (
    CodedName,
    ColumnName,
    Name,
    Specification,
    read_name,
    read_product,
    reference_of,
)
from annotator.common.errors import UserError
from annotator.common.plurals import counted
from annotator.core import items
from annotator.core.study import Study
from learner.estimates.evidence import Evidence
from learner.estimates.groups import Groups
from learner.regression.data import RegressionData
from learner.regression.design import Term

INTERCEPT = "intercept"
MOST_TERMS, FEWEST_CLUSTERS, FEWEST_LABELS = 150, 5, 20


@dataclass(frozen=True, eq=False)
class ModelFrame:
    """`factors` starts with the outcome, and `columns` has each factor's columns in `data.table`."""

    specification: Specification
    items: pd.Index
    data: RegressionData
    factors: list[Factor]
    columns: list[list[int]]
    terms: list[str]
    evidence: Evidence  # of the coded columns, on these items
    guesses: (
        np.ndarray | None
    )  # labels where there are any and predictions elsewhere; None without a classifier
    left_out: dict[str, int]  # how many items, by the reason

    @property
    def variables(self) -> list[VariableEvidence]:
        return list({each.known.variable.id: each.known for each in self.factors if each.known}.values())


def model_frame(study: Study, specification: Specification, source: Source) -> ModelFrame:
    names, products = _names(study, specification)
    grouping_names = [*specification.fixed, *filter(None, [specification.cluster])]
    groups = [_groups(study, text) for text in grouping_names]  # Refused before any classifier is fitted.
    items.read_columns(study, [str(name.grouping.column) for name in names if isinstance(name, ColumnName)])
    factors = [factor(study, name, reference_of(specification, name), source) for name in names]
    _check_outcome(factors[0], specification.family)
    missing = {
        f"have no value for {each.source or each.name}": np.isnan(each.values[:, 0]) for each in factors
    }
    missing |= {
        f"have no value for {text}": codes < 0 for text, codes in zip(grouping_names, groups, strict=True)
    }
    usable = ~np.any(list(missing.values()), axis=0)
    partly = [each.known for each in factors if each.known and not each.known.evidence.labelled[usable].all()]
    for known in partly:
        if not known.evidence.answered.any():
            raise UserError(
                f"No item of a random sample has a label for {known.variable.name}, so the regression cannot be "
                "corrected. Draw a random sample and code it first."
            )
    if partly:
        unreached = np.any([known.evidence.inclusion == 0 for known in partly], axis=0)
        missing["could not be reached by the random sample"] = unreached & usable
        usable &= ~unreached
    left_out = {reason: int(rows.sum()) for reason, rows in missing.items() if rows.any()}
    if not usable.any():
        raise UserError("No item has a value in all of these columns; choose other columns.")

    ends = np.cumsum([len(each.terms) for each in factors])
    columns = [list(range(end - len(each.terms), end)) for each, end in zip(factors, ends, strict=True)]
    terms = _terms(products, columns, intercept=not specification.fixed)
    table = np.asfortranarray(np.hstack([each.values for each in factors])[usable])
    coded = [(each, own) for each, own in zip(factors, columns, strict=True) if each.known in partly]
    places = [column for _, own in coded for column in own]
    evidence, guesses = _coded_columns([each for each, _ in coded], usable)
    table[:, places] = evidence.probabilities
    codes = [np.unique(each[usable], return_inverse=True)[1] for each in groups]
    data = RegressionData(
        table,
        terms,
        specification.family == "logit",
        places,
        evidence.labels.astype(float),
        *_weights(evidence, len(terms)),
        np.array(codes[: len(specification.fixed)], dtype=np.intp).reshape(-1, len(table)).T,
        codes[-1] if specification.cluster else None,
    )
    if 0 < (count := data.cluster_count) < FEWEST_CLUSTERS:
        remaining = f" once the items that {' or '.join(left_out)} are left out" * bool(left_out)
        raise UserError(
            f"{specification.cluster} gives only {counted(count, 'cluster')}{remaining}, and clustered errors need "
            f"at least {FEWEST_CLUSTERS}. Cluster by a finer column if you have one. Without "
            f"clustering, the intervals are about items from these same values of {specification.cluster}, and "
            "your paper should not generalise to others."
        )
    titles = [term for each in factors for term in each.terms]
    named = [" * ".join(titles[column] for column in term) or INTERCEPT for term in terms]
    corpus = items.corpus(study)[usable]
    return ModelFrame(specification, corpus, data, factors, columns, named, evidence, guesses, left_out)


def _names(study: Study, specification: Specification) -> tuple[list[Name], list[tuple[int, ...]]]:
    """The outcome and each distinct predictor, and the products of them that are terms, simplest first."""
    outcome = read_name(study, specification.outcome)
    asked = [read_product(study, text) for text in specification.predictors]
    names = [outcome, *dict.fromkeys(itertools.chain(*asked))]
    for name in names[1:]:
        coded = isinstance(name, CodedName) and isinstance(outcome, CodedName)
        if name == outcome or (coded and name.variable.id == outcome.variable.id and not name.variable.multi):  # type: ignore[union-attr]
            raise UserError(f"{name.text} follows from the outcome, so it cannot be a predictor of it.")
    for reference in specification.references:
        if not any(
            reference.startswith(name.text) and reference_of(specification, name) for name in names[1:]
        ):
            raise UserError(
                f"The reference {reference} is not written as PREDICTOR=VALUE.", option="reference"
            )
    numbered = [list(dict.fromkeys(names.index(name) for name in product)) for product in asked]
    parts = (
        part
        for each in numbered
        for size in range(len(each))
        for part in itertools.combinations(each, size + 1)
    )
    return names, sorted({frozenset(part): part for part in parts}.values(), key=len)


def _terms(products: list[tuple[int, ...]], columns: list[list[int]], intercept: bool) -> list[Term]:
    every = (term for product in products for term in itertools.product(*(columns[at] for at in product)))
    terms = list(itertools.islice(every, MOST_TERMS + 1))
    if len(terms) > MOST_TERMS:
        raise UserError(
            f"This regression has over {MOST_TERMS} terms; use fixed effects or fewer interactions."
        )
    return [()] * intercept + terms


def _groups(study: Study, text: str) -> np.ndarray:
    name = read_name(study, text)
    if not isinstance(name, ColumnName) or name.value is not None:
        raise UserError(f"Fixed effects and clusters need one of the items' columns, which {text} is not.")
    return levels(study, name.grouping)[0]


def _check_outcome(outcome: Factor, family: str) -> None:
    if outcome.reference or len(outcome.terms) > 1:
        raise UserError(
            f"{outcome.name} has categories; name the one that is the outcome, as in {outcome.terms[0]}."
        )
    if family == "logit" and not outcome.indicators:
        raise UserError(
            f"A logit needs an outcome of 0 and 1, which {outcome.name} is not; use a linear regression."
        )


def _coded_columns(factors: list[Factor], rows: np.ndarray) -> tuple[Evidence, np.ndarray | None]:
    """The partly coded columns as one body of evidence. An item counts as labelled if it is so on all of them."""
    count = int(rows.sum())
    labels, p, guesses = [np.zeros((count, 0), bool)], [np.zeros((count, 0))], [np.zeros((count, 0), bool)]
    labelled, sampled, early, chances = (
        np.ones(count, bool),
        np.ones(count, bool),
        np.zeros(count, bool),
        np.ones(count),
    )
    for each in factors:
        assert each.known is not None
        own, cells = each.known.evidence, np.ix_(rows, np.array(each.columns))
        labels.append(own.labels[cells])
        if each.known.predicted is None:
            p.append(np.full(labels[-1].shape, 0.5))
        else:
            p.append(own.probabilities[cells])
            guesses.append(each.known.best_guess()[cells])
        labelled, sampled = labelled & own.labelled[rows], sampled & own.sampled[rows]
        early, chances = (
            early | np.broadcast_to(own.early, len(rows))[rows],
            np.minimum(chances, own.inclusion[rows]),
        )
    evidence = Evidence(np.hstack(labels), labelled, sampled, chances, np.hstack(p), early=early)
    return evidence, np.hstack(guesses).astype(float) if len(guesses) == len(labels) else None


def _weights(evidence: Evidence, terms: int) -> tuple[np.ndarray, np.ndarray]:
    """`weights` and `chances` of `RegressionData`."""
    answered, count = evidence.answered, len(evidence.sampled)
    if not answered.all() and answered.sum() < (needed := max(FEWEST_LABELS, 3 * terms)):
        raise UserError(
            f"The random sample has only {counted(int(answered.sum()), 'labelled item')} for this regression, "
            f"and it needs at least {needed}. Code more of the sample, or use fewer predictors."
        )
    weights, own = np.zeros(count), evidence.weights(Groups.whole(count))
    weights[answered] = np.maximum(own * count / own.sum(), 1)
    return weights, evidence.inclusion * answered.sum() / evidence.sampled.sum()
