"""From a model's reply to an answer on each variable. What cannot be read is no answer, never a category."""

import json
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from annotator.coding.llm import prompts, questions
from annotator.core.codebook import Codebook

REFUSED = "The model refused to answer."
CUT_OFF = "The reply was cut off at the limit of tokens."
TOO_LONG = "The text is too long for the model."
REJECTED = "The endpoint rejected this text."
MALFORMED = "The reply was not in the form that was asked for."
NOT_ALLOWED = "The answer is not one that the codebook allows."
LONGEST_REASON = 300


@dataclass(frozen=True)
class LlmReply:
    """`cause` says why it holds no answer, where the endpoint said so. Tokens are 0 where it did not count them."""

    content: str = ""
    cause: str = ""
    model: str = ""
    tokens_in: int = 0
    tokens_out: int = 0
    logprobs: Sequence[tuple[bytes, float]] = ()


@dataclass(frozen=True)
class Failure:
    """A request that got no reply. `kind` is rate limit, rejected, settings (since adapted) or unavailable."""

    kind: str
    message: str = ""
    retry_after: float | None = None


class LlmAnswer(NamedTuple):
    """As a coding stores it: `state` is coded, inapplicable or, with the cause as `note`, skipped."""

    state: str
    value: str = ""
    confidence: float | None = None
    note: str = ""


def answers(book: Codebook, reply: LlmReply, sent: str) -> dict[int, LlmAnswer]:
    """By variable id. `sent` is the prompt and the message together."""
    fields = _json_object(reply.content)
    cause = reply.cause or (TOO_LONG if _was_shortened(reply, sent) else MALFORMED if fields is None else "")
    if cause or fields is None:
        return {variable.id: LlmAnswer("skipped", note=cause) for variable in book.asked}
    reason = fields.get(prompts.reason_field(book))
    reason = questions.storable(reason)[:LONGEST_REASON] if isinstance(reason, str) else ""
    found: dict[int, LlmAnswer] = {}
    for variable in book.asked:
        if condition := book.condition(variable):
            parent = condition.parent
            above = found.get(parent.id, LlmAnswer("inapplicable"))
            if above.state == "skipped":
                found[variable.id] = above
                continue
            if not set(condition.columns) & set(parent.columns(parent.category_ids(above.value))):
                found[variable.id] = LlmAnswer("inapplicable")
                continue
        if (value := questions.stored_value(variable, fields.get(variable.name))) is None:
            found[variable.id] = LlmAnswer(
                "skipped", note=NOT_ALLOWED if variable.name in fields else MALFORMED
            )
        else:
            found[variable.id] = LlmAnswer("coded", value, _probability(reply, variable.name), reason)
    return found


def to_json(found: dict[int, LlmAnswer]) -> str:
    return json.dumps(found, ensure_ascii=False, separators=(",", ":"))


def from_json(stored: str) -> dict[int, LlmAnswer]:
    return {int(id): LlmAnswer(*answer) for id, answer in json.loads(stored).items()}


def _json_object(content: str) -> dict[str, Any] | None:
    """Models that are held to no schema may think aloud first, and put the object in a Markdown fence.

    Some chat templates open the thoughts themselves, so that the reply only closes them.
    """
    if not content.lstrip().startswith("{"):
        content = content.rpartition("</think>")[2]
        fenced = re.findall(r"```(?:json)?(.*?)```", content, flags=re.S)
        content = fenced[0] if len(fenced) == 1 else content
    try:
        fields = json.loads(content, strict=False)
    except (ValueError, RecursionError):
        return None
    return fields if isinstance(fields, dict) else None


def _was_shortened(reply: LlmReply, sent: str) -> bool:
    """Ollama drops what exceeds its context and reports no error, but a word is never less than a token."""
    return 1000 <= reply.tokens_in < 0.85 * len(sent.split())


def _probability(reply: LlmReply, field: str) -> float | None:
    """The product of the probabilities of the tokens that spell this field's value."""
    spelt = b"".join(token for token, _ in reply.logprobs)
    value = rb'(?:"((?:[^"\\]|\\.)*)"|(\[(?:"(?:[^"\\]|\\.)*"|[^\]"])*\])|([-+.\deE]+))'
    key = re.escape(questions.quoted(field).encode(errors="replace"))
    content_at = max(spelt.rfind(reply.content.strip().encode(errors="replace")), 0)
    if not (found := re.compile(key + rb"\s*:\s*" + value).search(spelt, content_at)):
        return None
    (start, end), position, total = found.span(found.lastindex or 0), 0, 0.0
    for token, logprob in reply.logprobs:
        if position < end and position + len(token) > start:
            total += logprob
        position += len(token)
    return None if math.isnan(total) else round(math.exp(min(total, 0)), 6)
