"""Adding and changing an LLM coder. A change of prompt, model or settings is a new version, and none is lost."""

from dataclasses import asdict, replace

from annotator.coding.llm import endpoints, prompts
from annotator.common.errors import UserError
from annotator.core import codebook, coders, items, machines
from annotator.core.machines import Prompt, PromptVersion
from annotator.core.study import Study
from db import machines as stored

MAX_TOKENS = 2000  # Models that reason count their thoughts too.


def names(study: Study) -> list[str]:
    return list(dict.fromkeys(version.name for version in machines.versions(study)))


def of(study: Study, name: str) -> list[PromptVersion]:
    """The stored versions, with the one in use last."""
    if found := machines.versions(study, name):
        return found
    others = f"choose among: {', '.join(names(study))}" if names(study) else "add one first"
    raise UserError(f"The study has no LLM coder {name}; {others}.")


def current(study: Study, name: str, number: int | None = None) -> PromptVersion:
    """The version of that number, or else the one in use, brought up to date with the codebook."""
    known = of(study, name)
    if number is None:
        return _version(study, name, _from_codebook(study, known[-1].prompt))
    for version in known:
        if version.number == number:
            return version
    raise UserError(f"{name} has no version {number}; its versions go from 1 to {len(known)}.")


def add(
    study: Study,
    name: str,
    url: str,
    model: str,
    *,
    key: str = "",
    key_variable: str = "",
    temperature: float | None = None,
    max_tokens: int | None = None,
) -> PromptVersion:
    """Add an LLM coder, or give one another address or model. Naming the address confirms it. Nothing is sent."""
    name, model, host = name.strip(), model.strip(), endpoints.Endpoint(endpoints.checked_url(url)).host
    if not name or not model:
        raise UserError("An LLM coder needs a name of its own and the name of a model.")
    if not 0 <= (temperature or 0) <= 2:
        raise UserError("The temperature lies between 0 and 2.", option="temperature")
    if max_tokens is not None and max_tokens < 1:
        raise UserError("A reply needs room for at least one token.", option="max_tokens")
    with study.write():
        if known := machines.versions(study, name):
            prompt = replace(known[-1].prompt, model=model, host=host)
        elif coders.named(study, name):
            raise UserError(f"The study has a coder called {name} already; choose another name.")
        else:
            prompt = Prompt(model, host, "", "", {}, [], 0.0, MAX_TOKENS, codebook_version=0, edited=False)
        prompt = replace(
            prompt,
            temperature=prompt.temperature if temperature is None else float(temperature),
            max_tokens=int(max_tokens or prompt.max_tokens),
        )
        version = use(study, _version(study, name, _from_codebook(study, prompt)))
        endpoints.confirm(study, name, url, key, key_variable)
    return version


def change(study: Study, name: str, instructions: str) -> PromptVersion:
    """Empty `instructions` are written from the codebook again, and follow it from then on."""
    with study.write():
        text = instructions.replace("\r\n", "\n").strip()
        edited = text not in ("", prompts.instructions(codebook.current(study)))
        prompt = replace(of(study, name)[-1].prompt, instructions=text, edited=edited)
        return use(study, _version(study, name, _from_codebook(study, prompt)))


def lags_behind(study: Study, version: PromptVersion) -> bool:
    """Whether the codebook has changed since a lead edited these instructions."""
    first = next(
        each
        for each in (*sorted(of(study, version.name), key=lambda each: each.number), version)
        if each.prompt.instructions == version.prompt.instructions
    )
    then, now = codebook.version(study, first.prompt.codebook_version), codebook.current(study)
    return version.prompt.edited and prompts.instructions(then) != prompts.instructions(now)


def use(study: Study, version: PromptVersion) -> PromptVersion:
    """Make it the version in use, storing it if it is new."""
    with study.write() as db:
        id = version.id or stored.add_prompt(db, version.name, version.number, asdict(version.prompt))
        stored.choose_prompt(db, id)
    return replace(version, id=id)


def successor(study: Study, version: PromptVersion) -> PromptVersion:
    """A new version with the same prompt, for when the endpoint has another model behind the same name."""
    return use(study, PromptVersion(version.name, len(of(study, version.name)) + 1, version.prompt))


def coder_id(study: Study, version: PromptVersion) -> int:
    """The coder as whom this version answers. The first version that is run takes the plain name."""
    if version.coder_id is not None:
        return version.coder_id
    with study.write() as db:
        name = version.name
        if any(each.coder_id for each in of(study, name)) or coders.named(study, name):
            name += f" v{version.number}"
        while coders.named(study, name):
            name += "+"
        coder = coders.add(study, name, coders.MODEL)
        stored.update_prompt(db, version.id, coder_id=coder.id)
    return coder.id


def _from_codebook(study: Study, prompt: Prompt) -> Prompt:
    book = codebook.current(study)
    if not book.asked:
        raise UserError("An LLM codes by the codebook, so write the codebook first.")
    return replace(
        prompt,
        instructions=prompt.instructions if prompt.edited else prompts.instructions(book),
        answer_format=prompts.answer_format(book),
        schema=prompts.schema(book),
        columns=items.shown_columns(study),
        codebook_version=book.version,
    )


def _version(study: Study, name: str, prompt: Prompt) -> PromptVersion:
    """The stored version with this prompt, whose replies are paid for, or else a new one."""
    known = machines.versions(study, name)
    same = [version for version in known if version.prompt == prompt]
    return same[-1] if same else PromptVersion(name, len(known) + 1, prompt)
