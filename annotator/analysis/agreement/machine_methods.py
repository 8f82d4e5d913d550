"""Machines in the methods paragraph, after the GUIDE-LLM checklist: model, access, settings, prompt, validation."""

from annotator.analysis.agreement import comparison
from annotator.analysis.agreement.machine_tests import SEVERAL, MachineTest, machine_tests
from annotator.analysis.agreement.scope import scope
from annotator.common.plurals import counted
from annotator.core import machines
from annotator.core.codebook import Variable
from annotator.core.machines import Machine, PromptVersion
from annotator.core.study import Study

FORMATS = {"json_schema": "held to a JSON schema", "json_object": "held to JSON", "text": "asked for as JSON"}


def paragraph(study: Study, variable: Variable) -> str:
    """Empty if no machine has answered on this variable. Square brackets mark what only the authors can know."""
    answering = set(machines.answers(study, variable)["coder"].unique())
    draw = comparison.default_draw(study, variable)
    tests = {test.coder: test for test in machine_tests(study, variable, draw)}
    sentences = []
    for machine in machines.described(study):
        if machine.coder in answering:
            sentences.append(_run(study, machine, machine.version) if machine.version else _imported(machine))
            sentences.append(
                _validation(tests.get(machine.coder), machine, scope(study, variable, draw).draw)
            )
    if sentences:
        sentences.append("No answer of a language model was used as a label in place of a person's.")
    return " ".join(sentences)


def _imported(machine: Machine) -> str:
    return (
        f"Answers by {machine.coder} on {counted(machine.answered, 'item')} were produced elsewhere and imported "
        "[give the model's exact version, how and when it was accessed, its settings and its prompt]."
    )


def _run(study: Study, machine: Machine, version: PromptVersion) -> str:
    prompt, accepted = version.prompt, version.accepted
    reported = (
        ""
        if version.reported_model in ("", prompt.model)
        else f", which reported itself as {version.reported_model},"
    )
    dates = (
        f"on {machine.first_date}"
        if machine.first_date == machine.last_date
        else f"from {machine.first_date} to {machine.last_date}"
    )
    settings = [
        f"a temperature of {prompt.temperature:g}"
        if "temperature" in accepted
        else "the endpoint's own temperature",
        *([f"the seed {accepted['seed']}"] if "seed" in accepted else []),
        f"at most {prompt.max_tokens:,} tokens a reply",
    ]
    columns = f", with its {', '.join(prompt.columns)}," if prompt.columns else ""
    known = len(machines.versions(study, version.name))
    return (
        f"The language model {prompt.model}{reported} coded {counted(machine.answered, 'item')} as “{machine.coder}” "
        f"{dates}, through an OpenAI-compatible API at {prompt.host}, "
        f"with {', '.join(settings[:-1])} and {settings[-1]} "
        f"({machine.tokens_in:,} input and {machine.tokens_out:,} output tokens). "
        f"Each text{columns} was sent once, in a request of "
        "its own with no memory of the others. "
        f"The system prompt was {'written by the authors' if prompt.edited else 'generated from the codebook'}"
        f"{f' (version {version.number} of {known})' if known > 1 else ''} and is in the replication package. "
        f"Answers were {FORMATS[accepted.get('response_format', 'text')]} and checked against the codebook; refusals "
        f"and cut-off or invalid replies were recorded as missing ({counted(machine.unanswered, 'item')})."
    )


def _validation(test: MachineTest | None, machine: Machine, draw: str) -> str:
    if test is None or not test.details:
        return f"The answers of {machine.coder} have not been compared with people's."
    where = (
        "On the random sample"
        if draw == "random"
        else "On coded items that are not known to be a random sample"
    )
    if test.people.empty:
        return f"{where}, {test.details}"
    return (
        f"{where}, {test.details} It {'passed' if test.passes else 'did not pass'} the alternative annotator test "
        f"(Calderon, Reichart and Dror 2025) against {len(test.people):,} {SEVERAL[test.group]} with ε = "
        f"{test.epsilon:g}: the winning rate was {test.winning_rate:.2f} and the advantage probability "
        f"{test.advantage_probability:.2f}."
    )
