"""The methods paragraph: what was done in this study, and nothing that was not."""

from annotator.analysis.agreement import reliability
from annotator.analysis.findings.evidence import VariableEvidence
from annotator.analysis.findings.shares import item_counts
from annotator.analysis.report.design import label_rule, sample_sentence
from annotator.common.plurals import counted
from annotator.common.versions import versions
from annotator.core import codings, labels
from annotator.core.study import Study
from annotator.model import choice
from annotator.model.evaluation.scores import Evaluation
from annotator.model.training.settings import ClassifierSettings

# Imported codings may well have been a random sample, which nobody declared.
NOT_SAMPLED = "not known to be a random sample"


def paragraph(study: Study, known: VariableEvidence, scored: Evaluation | None) -> str:
    parts = [
        _coding(study, known),
        sample_sentence(study),
        _agreement(study, known),
        _model(study, scored),
        _shares(known),
    ]
    version = versions().get("intercoder", "")
    return " ".join(
        filter(None, [*parts, f"We used Intercoder{' ' * bool(version)}{version} with seed {study.seed}."])
    )


def _coding(study: Study, known: VariableEvidence) -> str:
    variable = known.variable
    rows, found = codings.codings(study, variable), labels.labels(study, variable)
    experts, crowd = (rows.loc[rows["expert"] == kind, "coder_id"].nunique() for kind in (True, False))
    people = " and ".join(counted(n, noun) for n, noun in ((experts, "expert"), (crowd, "crowd coder")) if n)
    corpus = counted(len(known.items), "text")
    sentences = [
        f"We coded {variable.name} ({variable.kind}: {', '.join(variable.names)}) in a corpus of {corpus}."
    ]
    if people:
        sentences.append(
            f"In all, {people} gave {counted(len(rows), 'coding')} of {counted(rows['item'].nunique(), 'text')}."
        )
    if len(rows) and (rows["blind"] & (rows["draw"] != "imported")).all():
        sentences.append(
            "Coders saw neither each other's answers, nor the model's, nor why a text was drawn."
        )
    if active := rows.loc[rows["draw"] == "active", "item"].nunique():
        sentences.append(f"Active learning chose {active:,} of the texts.")
    if (found["codings"] > 1).any():
        sentences.append(f"A text's label was decided by {label_rule(study)}.")
    if decided := int((found["source"] == "lead").sum()):
        sentences.append(f"A lead adjudicated {counted(decided, 'text')}.")
    return " ".join(sentences)


def _agreement(study: Study, known: VariableEvidence) -> str:
    row = reliability.alpha(study, known.variable).iloc[0]
    if row["reason"]:
        return f"Intercoder agreement could not be measured. {row['reason']}"
    groups = [reliability.alpha(study, known.variable, group).iloc[0] for group in ("expert", "crowd")]
    apart = ""
    if not any(group["reason"] for group in groups):
        apart = f"; it was {groups[0]['value']:.3f} among experts and {groups[1]['value']:.3f} in the crowd"
    where = "of the random sample" if row["draw"] == "random" else NOT_SAMPLED
    return (
        f"Krippendorff's alpha ({row['level']}) among all coders was {row['value']:.3f} "
        f"(95% interval {row['low']:.3f} to {row['high']:.3f}) on {counted(row['items'], 'text')} {where}, "
        f"each coded at least twice{apart}."
    )


def _model(study: Study, scored: Evaluation | None) -> str:
    if scored is None:
        return ""
    right, f1, rate = (scored.overall(name) for name in ("accuracy", "macro_f1", "no_information_rate"))
    where = "of the random sample" if scored.basis.random else NOT_SAMPLED
    macro = "" if f1["reason"] else f" and its macro-F1 {f1['value']:.3f}"
    return (
        f"A classifier ({_classifier(study)}) was trained on the labels and cross-fitted, "
        f"so that no text was scored by a model that had seen its label. On {counted(len(scored.basis.items), 'text')} "
        f"{where} its accuracy was {right['value']:.3f} ({right['low']:.3f} to {right['high']:.3f}; no-information "
        f"rate {rate['value']:.3f}){macro}."
    )


def _classifier(study: Study) -> str:
    if (name := study.load(ClassifierSettings).classifier) != "default":
        return choice.title(name)
    from annotator.model.training.training_corpus import training_corpus

    encoder = training_corpus(study).encoder
    return "ridge regression on word and character n-grams" + (
        f" and the encoder {encoder.name}" if encoder else ""
    )


def _shares(known: VariableEvidence) -> str:
    found = item_counts(known)
    if not found.labels:
        return "Without labels from a random sample, no share of the corpus was estimated."
    if found.coded == found.items:
        return "Every text has a label, so shares were counted and not estimated."
    method = (
        "as the weighted share in the random sample"
        if known.predicted is None
        else "by the difference estimator (prediction-powered inference): the mean predicted probability plus the "
        "mean of label minus prediction in the random sample, weighted by inverse inclusion probabilities"
    )
    lacking = int((known.evidence.sampled & ~known.evidence.labelled).sum()) + found.unreached
    widened = (
        f", widened to allow for any label on {counted(lacking, 'sampled or unreached text')} without one"
    )
    return (
        f"Shares were estimated {method}. Their 95% intervals are Agresti–Coull intervals on the effective "
        f"sample size, with a finite population correction{widened * bool(lacking)}."
    )
