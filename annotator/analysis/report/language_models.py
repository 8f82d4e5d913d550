"""What the GUIDE-LLM checklist asks of a whole study. `machine_methods` describes each model and its validation."""

from collections.abc import Sequence

from annotator.analysis.findings.evidence import VariableEvidence
from annotator.analysis.findings.wording import listed
from annotator.analysis.report.blocks import Blocks, SectionHeading, Text
from annotator.coding.llm import prompts
from annotator.common.plurals import counted
from annotator.core import items, machines, sample
from annotator.core.machines import PromptVersion
from annotator.core.study import Study


def paragraph(study: Study, variables_known: Sequence[VariableEvidence]) -> str:
    """Empty if no machine has answered. Square brackets mark what only the authors can know."""
    if not (answering := [each for each in machines.described(study) if each.answered]):
        return ""
    used = list(dict.fromkeys(name for known in variables_known for name in known.machines))
    purpose = (
        f"The answers of {listed(used)} served as evidence for predictions, whose errors were corrected with "
        "people's labels."
        if used
        else "No estimate uses a model's answer on a text directly."
    )
    sentences = [
        "We report our use of language models after the GUIDE-LLM checklist (Feuerriegel et al. 2026).",
        purpose,
    ]
    if versions := [each.version for each in answering if each.version]:
        sentences.append(
            "The requests used no tools or retrieval [say whether a model had been fine-tuned]. "
            + _tuning(study, versions)
        )
    if len(versions) < len(answering):
        sentences.append("[Say whether an imported model's prompt was tuned on texts of the random sample.]")
    sentences.append(
        "[Say how any personal or sensitive data in the texts were protected, and declare any funding from or ties "
        "to a model's provider.]"
    )
    return " ".join(sentences)


def _tuning(study: Study, versions: Sequence[PromptVersion]) -> str:
    """A prompt that was shaped on the random sample flatters its score there, so readers must know."""
    sampled = items.texts(study, sample.members(study))
    quoted = sum(any(prompts.quotes(each.prompt, text) for each in versions) for text in sampled)
    if quoted:
        return (
            f"A prompt quoted {counted(quoted, 'text')} of the random sample as examples; that model's answers on "
            "them were neither scored nor used."
        )
    return "No prompt quoted a text of the random sample." * bool(sampled)


def prompts_section(study: Study) -> Blocks:
    versions = [(each.coder, each.version) for each in machines.described(study) if each.answered]
    if not any(version for _, version in versions):
        return
    yield SectionHeading("Prompts")
    yield Text("Each request had one of these system prompts, and one item as the user's message.")
    for name, version in versions:
        if version:
            yield SectionHeading(f"{name}: {version.prompt.model}", 3)
            yield Text(version.prompt.text, "quoted")
