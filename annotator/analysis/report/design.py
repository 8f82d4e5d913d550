"""The report's sections on how the study was made: codebook, sampling design, coders and software."""

from dataclasses import asdict

import pandas as pd

from annotator.analysis.findings.evidence import VariableEvidence
from annotator.analysis.findings.planning import AIMED
from annotator.analysis.findings.shares import item_counts
from annotator.analysis.report.blocks import Blocks, SectionHeading, Table, Text, without_empty
from annotator.coding.performance import performance
from annotator.common.plurals import counted
from annotator.common.versions import versions
from annotator.core import codebook, codings, items, sample
from annotator.core.codebook import Variable
from annotator.core.labels import RULES, LabelRule
from annotator.core.plan import CodingPlan
from annotator.core.study import Study
from annotator.model.training.settings import ClassifierSettings
from annotator.transfer.exporting.aliases import aliases
from db import sample as stored_sample

HOW_CHOSEN = {
    "random": "at random",
    "active": "by the classifier",
    "picked": "by a person",
    "test": "as a test question",
    "imported": "outside Intercoder",
}


def codebook_section(study: Study) -> Blocks:
    book = codebook.current(study)
    yield SectionHeading("Codebook")
    yield Text(f"Version {book.version}." if book.variables else "The study has no codebook yet.")
    if book.instructions:
        yield Text(book.instructions, "quoted")
    for variable in book.asked:
        rows = [
            (
                " › ".join(each.name for each in variable.path(c)) + " (retired)" * c.retired,
                c.definition,
                "\n".join(c.examples),
            )
            for c in variable.standing
        ]
        table = pd.DataFrame(rows, columns=["category", "definition", "examples"])
        about = f"{variable.name} ({variable.kind}). {variable.question}".strip()
        caption = f"Categories of {about}" if rows else about
        if condition := book.condition(variable):
            calling = " or ".join(category.name for category in condition.categories)
            caption += f" Asked only where {condition.parent.name} is {calling}."
        yield Table(caption, without_empty(table, "definition", "examples")) if rows else Text(caption)


def sample_sentence(study: Study) -> str:
    """How the random sample came about."""
    if not (size := len(sample.members(study))):
        return "No random sample was drawn."
    strata, names = stored_sample.strata(study.db), items.columns(study)
    by = (each.stratified_by if each.position is None else names[each.position] for each in strata)
    columns = list(dict.fromkeys(filter(None, by)))
    chances = sample.inclusion_probabilities(study)
    if chances.nunique() == 1:
        sentence = f"A simple random sample held {counted(size, 'item')}"
    else:
        strata_named = f", stratified by {' and by '.join(columns)}," * bool(columns)
        sentence = (
            f"A random sample of {counted(size, 'item')}{strata_named} had inclusion probabilities from "
            f"{chances.min():.3g} to {chances.max():.3g}"
        )
    declared = any(each.declared for each in strata)
    return sentence + ", counting items that we had drawn at random outside Intercoder" * declared + "."


def was_aimed(study: Study) -> bool:
    return any(AIMED in (each.stratified_by or "") for each in stored_sample.strata(study.db))


def sampling_section(study: Study, variables_known: list[VariableEvidence]) -> Blocks:
    yield SectionHeading("Sampling design")
    reasons = pd.Series(items.exclusions(study), dtype="str").replace("", "no reason given").value_counts()
    excluded = "; ".join(f"{count:,}: {reason}" for reason, count in reasons.head(10).items())
    yield Text(
        f"The corpus has {counted(len(items.corpus(study)), 'item')} "
        f"from {counted(len(items.imports(study)), 'import')}"
        + (f", after excluding {reasons.sum():,} ({excluded}). " if len(reasons) else ". ")
        + sample_sentence(study)
    )
    if len(members := sample.members(study)):
        chances = sample.inclusion_probabilities(study)
        cells = chances.index.to_series().isin(members).groupby(chances).agg(items="size", sampled="sum")
        yield Table(
            "Items by their inclusion probability, which is their chance of being in the random sample.",
            cells.reset_index(),
        )
    if variables_known:
        rows = pd.DataFrame(
            [{"variable": known.variable.name} | asdict(item_counts(known)) for known in variables_known]
        )
        yield Table(
            "Items by variable. Coded items have a label. Open items are in the random sample but have no label "
            "that counts yet. Unreached items had no chance of being sampled.",
            rows,
        )


def coders_section(study: Study, variables: list[Variable], named: bool) -> Blocks:
    yield SectionHeading("Coders")
    if not variables:
        yield Text("Nothing has been coded yet.")
    else:
        yield Text(
            f"The rule for labels: {label_rule(study)}. A lead's decision in adjudication overrides it."
        )
    for variable in variables:
        rows = codings.codings(study, variable)
        counts = rows.groupby(["role", "draw"]).agg(
            coders=("coder_id", "nunique"),
            items=("item", "nunique"),
            codings=("item", "size"),
            blind=("blind", "sum"),
        )
        counts = counts.reset_index()
        yield Table(
            f"Codings of {variable.name}, by role and by how the item was chosen. A coding is blind if the coder saw "
            "neither a prediction nor anyone else's answer.",
            counts.replace({"draw": HOW_CHOSEN}),
            counts,
        )
        people = performance(study, variable).query("items > 0")
        people = people.assign(
            coder=people["coder"] if named else people["coder"].map(aliases(study)),
            set_aside=people["set_aside"].map({True: "yes", False: ""}),
            seconds=people["seconds"].round().astype("Int64"),
        )
        shown = people[
            ["coder", "role", "items", "passed", "seconds", "agreement", "test_accuracy", "set_aside"]
        ]
        yield Table(
            f"Coders of {variable.name}. Seconds is the median time for an item, and agreement is how often the "
            "coder's answer matched another person's. These figures describe all of a coder's work, and are not "
            "the agreement to report.",
            without_empty(shown, "seconds", "test_accuracy", "set_aside").rename(
                columns={"passed": "skipped or unsure"}
            ),
        )


def label_rule(study: Study) -> str:
    if (name := study.load(LabelRule).rule) == "dawid-skene":
        return "a model that weighs coders by their estimated accuracy (Dawid and Skene 1979)"
    rule = RULES[name]
    return rule[0].lower() + rule[1:]


def software_section(study: Study) -> Blocks:
    yield SectionHeading("Versions and seed")
    yield Text(f"The seed is {study.seed}. The same study file and versions give the same numbers.")
    rows = [
        (part, name.replace("_", " "), ", ".join(value) if isinstance(value, list) else str(value))
        for part, settings in (
            ("classifier", study.load(ClassifierSettings).for_publication()),
            ("queue", study.load(CodingPlan)),
        )
        for name, value in asdict(settings).items()
        if value not in (None, "", {}, [])
    ]
    yield Table(
        "Settings of the classifier and the queue, as they now stand.",
        pd.DataFrame(rows, columns=["of the", "setting", "set to"]),
    )
    yield Table("Software.", pd.DataFrame(versions().items(), columns=["package", "version"]))
