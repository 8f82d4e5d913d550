"""One request to an OpenAI-compatible endpoint, and what its reply or error means. The only user of `openai`."""

import email.utils
import json
import math
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import openai

from annotator.coding.llm.endpoints import Endpoint
from annotator.coding.llm.replies import (
    CUT_OFF,
    LONGEST_REASON,
    REFUSED,
    REJECTED,
    TOO_LONG,
    Failure,
    LlmReply,
)
from annotator.common.errors import UserError
from annotator.core.machines import Prompt

CONNECT_SECONDS = 20
# The package adds headers from the environment that are meant for OpenAI alone.
SENT_HEADERS = ("host", "accept", "accept-encoding", "content-type", "content-length", "user-agent")
SAYS_TOO_LONG = (
    r"context[ _](length|size|window)|(?<!took )too long|too many tokens|token count|maximum number of tokens"
)
SAYS_REFUSED = r"content[ _](filter|policy|management)|moderation|flagged"
SAYS_NO_CREDIT = r"insufficient[ _](quota|balance|credit|funds)|credit balance"
SAYS_WRONG_KEY = r"api[ _-]?key"
SAYS_WRONG_MODEL = (
    r"model_not_found|(invalid|unknown|no such) model|model.{0,80}(not found|not exist|not a valid)"
)


@dataclass
class Client:
    """Endpoints differ in the settings that they take, so a setting that one names in an error is given up."""

    endpoint: Endpoint
    prompt: Prompt
    seed: int
    settings: dict[str, Any] = field(init=False)
    answered: bool = False  # Once it is, the settings stay as they are.
    _guessed: bool = False  # whether plainer requests have been tried in vain

    def __post_init__(self) -> None:
        # Small models can repeat themselves in the reason until the reply is cut off, so its length is limited.
        *answers, (reason, kind) = self.prompt.schema["properties"].items()
        limited = self.prompt.schema | {
            "properties": dict(answers) | {reason: kind | {"maxLength": LONGEST_REASON}}
        }
        self._formats = [_held_to(limited), _held_to(self.prompt.schema), {"type": "json_object"}]
        self.settings = self._first_settings = {
            "response_format": self._formats[0],
            "temperature": self.prompt.temperature,
            "seed": self.seed,
            "max_tokens": self.prompt.max_tokens,
            "logprobs": True,
        }
        # A redirect would take the texts to a host that nobody has confirmed.
        http = openai.DefaultAsyncHttpxClient(
            follow_redirects=False,
            trust_env=not self.endpoint.local,
            event_hooks={"request": [self._set_headers]},
        )
        self._api = openai.AsyncOpenAI(
            base_url=self.endpoint.url,
            api_key="set with the headers",
            max_retries=0,
            timeout=openai.Timeout(None, connect=CONNECT_SECONDS),
            http_client=http,
        )

    @property
    def accepted(self) -> dict[str, Any]:
        """The settings in use, with the answer format by its name."""
        return self.settings | {
            "response_format": self.settings.get("response_format", {}).get("type", "text")
        }

    async def close(self) -> None:
        await self._api.close()

    async def ask(self, message: str) -> LlmReply | Failure:
        """Raises `UserError` where no other text would fare better."""
        settings = self.settings
        messages = [{"role": "system", "content": self.prompt.text}, {"role": "user", "content": message}]
        body = {"model": self.prompt.model, "messages": messages, **settings}
        headers: Mapping[str, str]
        try:  # As text, because many endpoints depart from the package's types.
            text = await self._api.post("/chat/completions", body=body, cast_to=str)
        except openai.APIStatusError as error:
            status, text, headers = error.status_code, error.response.text, error.response.headers
        except openai.APIConnectionError as error:
            if not self.answered and type(error.__cause__).__name__ in ("ConnectError", "ConnectTimeout"):
                raise UserError(
                    f"{self.endpoint.host} cannot be reached; check the address, and that the server is running."
                ) from None
            return Failure("unavailable", "it could not be reached")
        else:
            status, headers = _status_in_body(text), {}
        # This stands outside the handler, or a traceback would show the endpoint's words, which may quote the key.
        if status != 200:
            return self._explain(status, text, headers, settings)
        try:
            reply = _reply(json.loads(self._without_key(text)))
        except (ValueError, LookupError, TypeError, AttributeError):
            return Failure(
                "unavailable" if self.answered else "rejected", "what it sent was no chat completion"
            )
        self.answered = True
        return reply

    async def _set_headers(self, request: Any) -> None:
        for name in set(request.headers).difference(SENT_HEADERS):
            del request.headers[name]
        if self.endpoint.key:
            request.headers["authorization"] = f"Bearer {self.endpoint.key}"

    def _without_key(self, text: str) -> str:
        """Local servers take any word as a key, and hiding such a word would spoil the answers."""
        return text.replace(self.endpoint.key, "[key]") if len(self.endpoint.key) >= 8 else text

    def _explain(
        self, status: int, body: str, headers: Mapping[str, str], settings: dict[str, Any]
    ) -> LlmReply | Failure:
        host, said = self.endpoint.host, self._without_key(body)
        if status == 402 or re.search(SAYS_NO_CREDIT, said, re.I):
            raise UserError(f"The account at {host} has no credit left; add some, and run again to continue.")
        if status == 429:
            return Failure(
                "rate limit", "it keeps saying that there are too many requests", _retry_after(headers)
            )
        if status == 413 or (status in (400, 422, 500) and re.search(SAYS_TOO_LONG, said, re.I)):
            return LlmReply(cause=TOO_LONG)
        if status in (500, 501) and self._adapt(said):
            return Failure("settings")
        if status >= 500 or status in (408, 409):
            return Failure("unavailable", f"it reported error {status}", _retry_after(headers))
        if status < 400:
            raise UserError(
                f"{host} redirects to another address, and no text was sent there; check the address."
            )
        if status != 401 and re.search(SAYS_REFUSED, said, re.I):
            return LlmReply(cause=REFUSED)
        if status != 401 and (settings is not self.settings or self._adapt(said)):
            return Failure("settings")
        if status != 401 and re.search(SAYS_WRONG_MODEL, said, re.I):
            raise UserError(f"{host} does not offer you a model called {self.prompt.model}; check its name.")
        if status in (401, 403) or re.search(SAYS_WRONG_KEY, said, re.I):
            problem = "did not accept the key" if self.endpoint.key else "needs a key"
            raise UserError(
                f"{host} {problem}; enter a valid one under Connection, or repeat llm add with --ask-key or --key-env."
            )
        if status in (404, 405):
            raise UserError(
                f"{self.endpoint.url} has no chat completions for the model {self.prompt.model}; check the model's "
                "name and the address, which usually ends in /v1."
            )
        if self.answered:
            return LlmReply(cause=REJECTED)
        if self._guess():
            return Failure("settings")
        hidden = said.replace(self.endpoint.key, "[key]") if self.endpoint.key else said
        return Failure("rejected", f"it rejected the request ({_error_message(hidden)})")

    def _adapt(self, said: str) -> bool:
        """Give up one setting that the error names, and say whether there was one."""
        if self.answered:
            return False
        settings, said = dict(self.settings), said.lower()
        if "max_tokens" in settings and "max_completion_tokens" in said:
            settings["max_completion_tokens"] = settings.pop("max_tokens")
        elif named := [
            name for name in ("logprobs", "seed", "temperature") if name in settings and name in said
        ]:
            del settings[named[0]]
        elif "response_format" in settings and re.search(
            r"response_format|schema|maxlength|json_object|json mode", said
        ):
            plainer = self._formats[self._formats.index(settings.pop("response_format")) + 1 :]
            if plainer:
                settings["response_format"] = plainer[0]
        else:
            return False
        self.settings = settings
        return True

    def _guess(self) -> bool:
        """For an error that names no setting, give up the least important one. If none was to blame, all return."""
        if not self._guessed and any(map(self._adapt, ("logprobs", "seed", "response_format"))):
            return True
        if not self._guessed:
            self.settings, self._guessed = self._first_settings, True
        return False


def _held_to(schema: dict[str, Any]) -> dict[str, Any]:
    return {"type": "json_schema", "json_schema": {"name": "coding", "strict": True, "schema": schema}}


def _status_in_body(body: str) -> int:
    """Gateways such as OpenRouter pass on a provider's error under the status 200."""
    try:
        code = int(json.loads(body)["error"]["code"])
    except (ValueError, LookupError, TypeError):
        return 200
    return code if 400 <= code < 600 else 200


def _content(message: dict[str, Any]) -> str:
    """Mistral's reasoning models send a list, with their thoughts and their answer as separate parts."""
    content = message.get("content")
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part.get("type") == "text")
    return content if isinstance(content, str) else ""


def _reply(completion: dict[str, Any]) -> LlmReply:
    choice, usage = completion["choices"][0], completion.get("usage") or {}
    message, finish = choice["message"], choice.get("finish_reason")
    refused = message.get("refusal") or finish in ("content_filter", "refusal")
    tokens = (choice.get("logprobs") or {}).get("content") or ()
    return LlmReply(
        content=_content(message),
        cause=REFUSED if refused else CUT_OFF if finish == "length" else "",
        model=str(completion.get("model") or ""),
        tokens_in=int(usage.get("prompt_tokens") or 0),
        tokens_out=int(usage.get("completion_tokens") or 0),
        logprobs=[
            (bytes(token.get("bytes") or token["token"].encode(errors="replace")), float(token["logprob"]))
            for token in tokens
            if token.get("logprob") is not None
        ],
    )


def _error_message(body: str) -> str:
    found = re.search(r'"(?:message|detail|error)"\s*:\s*"((?:[^"\\]|\\.)+)"', body)
    return " ".join((found[1] if found else body).split())[:200].rstrip(".") or "it gave no reason"


def _retry_after(headers: Mapping[str, str]) -> float | None:
    """In seconds. The header holds either those or a date."""
    value = headers.get("retry-after", "")
    try:
        seconds = float(value)
    except ValueError:
        moment = email.utils.parsedate_tz(value)
        seconds = email.utils.mktime_tz(moment) - time.time() if moment else math.nan
    return max(seconds, 0.0) if math.isfinite(seconds) else None
