"""The methods paragraph: what was done in this study, and nothing that was not."""

import itertools
from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from annotator.analysis.agreement import by_round, machine_methods, reliability
from annotator.analysis.agreement.scope import in_pilot, independent_codings
from annotator.analysis.findings.evidence import VariableEvidence
from annotator.analysis.findings.shares import item_counts
from annotator.analysis.findings.topics import TopicChoice, is_as_seen
from annotator.analysis.findings.wording import listed
from annotator.analysis.regression.regress import Regression
from annotator.analysis.report.design import label_rule, sample_sentence, was_aimed
from annotator.common.plurals import counted
from annotator.common.versions import versions
from annotator.core import codebook, codings, items, labels
from annotator.core.codebook import Variable
from annotator.core.study import Study
from annotator.model import choice
from annotator.model.evaluation.scores import Evaluation
from annotator.model.training.settings import ClassifierSettings, public_name
from learner.regression.data import OUTCOME
from learner.regression.few_clusters import FEW_CLUSTERS

MOST_NAMED = 12
# Imported codings may well have been a random sample, which nobody declared.
NOT_SAMPLED = "not known to be a random sample"


def paragraph(
    study: Study, variable: Variable, known: VariableEvidence | None, scored: Mapping[Variable, Evaluation]
) -> str:
    """`known` is None for a number or a text, which has no shares. `scored` has each depth of a tree."""
    people = [
        _coding(study, variable),
        _pilots(study, variable),
        _sample(study, known),
        _agreement(study, variable),
    ]
    version = versions().get("intercoder", "")
    software = f"We used Intercoder{' ' * bool(version)}{version} with seed {study.seed}."
    parts = [[*people, software]]
    if known:
        estimates = [_model(study, known, scored), _shares(known), software]
        parts = [people, [machine_methods.paragraph(study, variable)], estimates]
    return "\n\n".join(filter(None, (" ".join(filter(None, part)) for part in parts)))


def _sample(study: Study, known: VariableEvidence | None) -> str:
    aside = len(known.sample.set_aside) if known else 0
    later = f" Of these, {aside:,} had been coded before this variable was added, and were left out of its sample."
    aimed = " The chances were higher where the predictions were unsure (Zrnic and Candès 2024a)."
    return sample_sentence(study) + aimed * was_aimed(study) + later * bool(aside)


def _coding(study: Study, variable: Variable) -> str:
    rows, found = codings.codings(study, variable), labels.labels(study, variable)
    experts, crowd = (rows.loc[rows["expert"] == kind, "coder_id"].nunique() for kind in (True, False))
    people = " and ".join(counted(n, noun) for n, noun in ((experts, "expert"), (crowd, "non-expert")) if n)
    corpus, names = counted(len(items.corpus(study)), "text"), variable.names
    kind = variable.kind + f": {', '.join(names)}" * bool(names)
    if variable.depth > 1 or len(names) > MOST_NAMED:
        kind = f"{len(names)} categories" + f" in a tree of {variable.depth} levels" * (variable.depth > 1)
    sentences = [f"We coded {variable.name} ({kind}) in a corpus of {corpus}."]
    if people:
        sentences.append(
            f"In all, {people} gave {counted(len(rows), 'coding')} of {counted(rows['item'].nunique(), 'text')}."
        )
    if len(rows) and (rows["blind"] & (rows["draw"] != "imported")).all():
        others = "each other's answers, nor " * (experts + crowd > 1)
        sentences.append(f"Coders saw neither {others}any prediction, nor why a text was drawn.")
    if (rows["draw"] != "imported").any() and (shown := items.shown_columns(study)):
        sentences.append(f"Beside each text, coders could see {listed([f'“{name}”' for name in shown])}.")
    if active := rows.loc[rows["draw"] == "active", "item"].nunique():
        sentences.append(f"Active learning (Settles 2009) chose {active:,} of the texts.")
    if (found["codings"] > 1).any():
        sentences.append(f"A text's label was decided by {label_rule(study)}.")
    if decided := int((found["source"] == "lead").sum()):
        sentences.append(f"A lead adjudicated {counted(decided, 'text')}.")
    return " ".join(sentences)


def _pilots(study: Study, variable: Variable) -> str:
    """Pilots and revisions. Edits between two stretches of coding are one revision, however many were saved."""
    rows, pilots = independent_codings(study, variable), by_round.of_pilots(study, variable)
    piloting, sentences = in_pilot(rows), []
    if len(pilots):
        sizes = listed([f"{size:,}" for size in rows[piloting].groupby("round")["item"].nunique()])
        alphas = listed([f"{value:.2f}" if pd.notna(value) else "undefined" for value in pilots["value"]])
        sentences.append(
            f"We first tried the codebook in {counted(len(pilots), 'pilot')} of {sizes} texts, in which "
            f"Krippendorff's alpha was {alphas}. Texts that coders saw in a pilot do not enter the agreement below."
        )
        starts = rows[piloting].groupby("round")["version"].min().tolist()
        after = rows.loc[~piloting & (rows["version"] >= starts[-1]), "version"]
        starts.append(after.min() if len(after) else codebook.current(study).version)
        revised = sum(_revised(study, variable, *pair) for pair in itertools.pairwise(starts))
        when = "the pilot" if len(pilots) == 1 else f"{revised} of the pilots" if revised else "the pilots"
        sentences.append(f"The codebook was {'revised' if revised else 'not changed'} after {when}.")
    used = sorted(rows.loc[~piloting & (rows["draw"] != "imported"), "version"].unique().tolist())
    if revisions := sum(_revised(study, variable, *pair) for pair in itertools.pairwise(used)):
        sentences.append(f"The codebook had {counted(revisions, 'revision')} during the main coding.")
    if recoded := rows.loc[rows["round_kind"] == "recoding", "item"].nunique():
        sentences.append(f"We had {counted(recoded, 'text')} coded again.")
    return " ".join(sentences)


def _revised(study: Study, variable: Variable, first: int, second: int) -> bool:
    """Whether what coders read about this variable differs between two versions of the codebook."""
    before, after = (
        (
            book.instructions,
            [replace(each, of_interest=0) for each in book.variables if each.id == variable.id],
        )
        for book in (codebook.version(study, int(number)) for number in (first, second))
    )
    return before != after


def _agreement(study: Study, variable: Variable) -> str:
    row = reliability.alpha(study, variable).iloc[0]
    if row["reason"]:
        return f"Intercoder agreement could not be measured. {row['reason']}"
    groups = [reliability.alpha(study, variable, group).iloc[0] for group in ("expert", "crowd")]
    apart = ""
    if not any(group["reason"] for group in groups):
        apart = (
            f"; it was {groups[0]['value']:.3f} among experts and {groups[1]['value']:.3f} among non-experts"
        )
    for view in variable.depths[1:]:
        if not (rolled := reliability.alpha(study, view).iloc[0])["reason"]:
            apart += f"; at depth {view.depth} of the tree it was {rolled['value']:.3f}"
            apart += f" ({rolled['low']:.3f} to {rolled['high']:.3f})"
    where = "of the random sample" if row["draw"] == "random" else NOT_SAMPLED
    return (
        f"Krippendorff's alpha ({row['level']}; Krippendorff 2004) among all coders was {row['value']:.3f} "
        f"(95% interval {row['low']:.3f} to {row['high']:.3f}) on {counted(row['items'], 'text')} {where}, "
        f"each coded at least twice{apart}."
    )


def _model(study: Study, known: VariableEvidence, by_depth: Mapping[Variable, Evaluation]) -> str:
    if (scored := by_depth.get(known.variable)) is None:
        return ""
    broader = "".join(
        f" At depth {view.depth} of the tree its accuracy was {by_depth[view].overall('accuracy')['value']:.3f}."
        for view in known.variable.depths[1:]
        if view in by_depth
    )
    right, f1, rate = (scored.overall(name) for name in ("accuracy", "macro_f1", "no_information_rate"))
    where = "of the random sample" if scored.basis.random else NOT_SAMPLED
    machines = f", with the answers of {listed(known.machines)} as further evidence" * bool(known.machines)
    macro = "" if f1["reason"] else f" and its macro-F1 {f1['value']:.3f}"
    return (
        f"A classifier ({_classifier(study, known.variable)}) was trained on the labels{machines}. It was cross-fitted "
        f"(Zrnic and Candès 2024b), so that no text was scored by a model that had seen its label. "
        f"On {counted(len(scored.basis.items), 'text')} "
        f"{where} its accuracy was {right['value']:.3f} ({right['low']:.3f} to {right['high']:.3f}; no-information "
        f"rate {rate['value']:.3f}){macro}.{broader}"
    )


def _classifier(study: Study, variable: Variable) -> str:
    settings = study.load(ClassifierSettings).for_publication()
    if not choice.is_encoded(settings.classifier):
        return choice.title(settings.classifier)
    from annotator.model.training.hypotheses import hypotheses
    from annotator.model.training.training_corpus import training_corpus, zero_shot_of
    from learner.features.checkpoints import ZERO_SHOT
    from learner.finetuning.pretrained import base_model

    held = training_corpus(study)
    encoders = public_name(held.encoder.name).split("+") if held.encoder else []
    reads = [
        "word and character n-grams",
        *(f"the encoder {each}" for each in encoders),
        *[f"the category scores of the zero-shot model {ZERO_SHOT.name} by Laurer et al. 2023"]
        * bool(zero_shot_of(study, variable.full, held)),
        *held.sources.description,
    ]
    ridge = f"ridge regression on {listed(reads)}"
    if settings.classifier != choice.FINE_TUNED:
        return ridge
    start = base_model(settings.base_model, hypotheses(variable.full))
    return f"{ridge}, blended with the transformer {start} after fine-tuning"


def _shares(known: VariableEvidence) -> str:
    found = item_counts(known)
    if found.coded == found.items:
        return "Every text has a label, so shares were counted and not estimated."
    if not found.labels:
        return "Without labels from a random sample, no share of the corpus was estimated."
    method = (
        "as the weighted share in the random sample"
        if known.predicted is None
        else "by the difference estimator (prediction-powered inference; Angelopoulos et al. 2023): "
        "the mean predicted probability plus the mean of label minus prediction in the random sample, "
        "weighted by inverse inclusion probabilities"
    )
    left_out = f" The answers of {listed(known.machines_left_out)} served only to train the classifier."
    lacking = int((known.evidence.sampled & ~known.evidence.labelled).sum()) + found.unreached
    widened = f", and allow for any label on {counted(lacking, 'text')} that the sample left undecided"
    census = "People had read every text, so the whole corpus served as the sample. "
    return (
        census * (found.sampled == found.items)
        + (
            f"Shares were estimated {method}. Their 95% intervals use the effective sample size "
            f"(Agresti and Coull 1998), with a finite population correction{widened * bool(lacking)}."
        )
        + left_out * bool(known.machines_left_out)
    )


def regression(found: Regression) -> str:
    frame = found.frame
    start = f"We estimated a {frame.specification}, on {counted(len(frame.items), 'text')}"
    start += "".join(f", leaving out {count:,} that {reason}" for reason, count in frame.left_out.items())
    few = (
        " With so few clusters, we used the CR2 variance and Satterthwaite's degrees of freedom (Bell and McCaffrey "
        "2002)."
    ) * (0 < frame.data.cluster_count < FEW_CLUSTERS)
    if frame.data.complete:
        return f"{start}, with robust standard errors.{few}"
    machines = list(dict.fromkeys(name for known in frame.variables for name in known.machines))
    sources = listed(
        [*["the classifier"] * (frame.guesses is not None), *machines, "the regression's other variables"]
    )
    data, trust = frame.data, found.fit.trust
    within = data.levels.size and not data.logit and data.coded != [OUTCOME]
    further = {
        f" They were given a weight of {trust:.2f} (Angelopoulos, Duchi and Zrnic 2023).": trust < 1,
        " Intercoder subtracted the coefficients' second-order sampling bias.": data.logit,
        " Intercoder removed the bias that sampling noise in the fixed effects causes.": within,
        few: True,
    }
    return (
        f"{start}. Of these, {len(frame.data.answered):,} were randomly sampled and had people's labels. We applied "
        "design-based supervised learning (Egami et al. 2024), which corrects the estimating equations for prediction "
        f"errors, with sandwich standard errors. The predictions were cross-fitted and drew on {sources}."
    ) + "".join(sentence for sentence, holds in further.items() if holds)


def topics(study: Study) -> str:
    """Empty unless the report has topics."""
    if not (chosen := study.load(TopicChoice)).topics or not is_as_seen(study, chosen):
        return ""
    return (
        f"We fitted {chosen.topics} topics to the stemmed words of the {chosen.describe(study)} by latent Dirichlet "
        "allocation (Blei, Ng and Jordan 2003)."
    )
