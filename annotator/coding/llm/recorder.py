"""One run's accounts: the requests that it makes, what they may cost, and the answers that it stores."""

import json
from collections.abc import Iterator
from dataclasses import asdict, replace

import pandas as pd

from annotator.coding.llm import prompts, replies, versions
from annotator.coding.llm.plans import RunPlan
from annotator.coding.llm.replies import LlmAnswer, LlmReply
from annotator.coding.llm.scheduler import LlmRequest
from annotator.common.errors import UserError
from annotator.core import codebook, rounds
from annotator.core.study import Study
from db import codings
from db import machines as stored

HOPELESS = 20  # so many replies without one answer end a run
ADVICE = {
    replies.CUT_OFF: " Allow a longer reply under Connection, or with --max-tokens.",
    replies.TOO_LONG: " The prompt and the longest reply count too; shorten them, or raise the model's context length.",
}
CHUNK = 1000


class Recorder:
    """Turns a plan into requests, and replies into stored answers."""

    def __init__(self, study: Study, plan: RunPlan, trial: bool) -> None:
        self.study, self.plan, self.trial = study, plan, trial
        self.book = codebook.version(study, plan.version.prompt.codebook_version)
        self.by_digest = plan.rows.set_index("digest").sort_index()
        self.done, self.cost, self.replies, self.usable = 0, 0.0, 0, 0
        self.error: UserError | None = None
        with study.write() as db:
            self.version = plan.version if plan.version.id else versions.use(study, plan.version)
            self.run_id = stored.add_run(db, self.version.id, trial, asdict(plan.options), len(plan.rows))

    def requests(self) -> Iterator[LlmRequest]:
        unpaid = self.plan.rows[~self.plan.rows["paid"]].drop_duplicates("digest")
        for start in range(0, len(unpaid), CHUNK):
            part = unpaid[start : start + CHUNK]
            found = prompts.messages(self.study, self.version.prompt, part["item"].tolist())
            messages = {item: message for item, _, message in found}
            for item, digest in zip(part["item"].tolist(), part["digest"].tolist(), strict=True):
                if item in messages:
                    yield LlmRequest(digest, messages[item])

    def can_afford(self, unsettled: list[LlmRequest]) -> bool:
        """Each request is taken to cost the most that it can: twice the tokens expected, and the longest reply."""
        options, prompt = self.plan.options, self.version.prompt
        if options.cap is None:
            return True
        fixed = prompts.tokens(prompt.text + json.dumps(prompt.schema))
        tokens_in = 2 * sum(fixed + prompts.tokens(request.message) for request in unsettled)
        return self.cost + options.cost(tokens_in, len(unsettled) * prompt.max_tokens) <= options.cap

    def reuse_replies(self) -> None:
        """Answer the items whose text this version has replied to before, in a trial or under another id."""
        paid = self.plan.rows.loc[self.plan.rows["paid"], "digest"].unique().tolist()
        for start in range(0, len(paid), CHUNK):
            with self.study.write() as db:
                found = stored.replies(db, self.version.id, paid[start : start + CHUNK])
                self._answer({digest: replies.from_json(answers) for digest, answers in found.items()})

    def store(self, batch: list[tuple[LlmRequest, LlmReply]], accepted: dict[str, object]) -> None:
        if not batch:
            return
        with self.study.write() as db:
            if stored.run_state(db, self.run_id) is None:
                raise UserError("The study was restored to a time before this run, so the run has ended.")
            rows, found = [], {}
            for request, reply in batch:
                sent = f"{self.version.prompt.text}\n{request.message}"
                tokens = (reply.tokens_in, reply.tokens_out)
                if reply.content and not any(tokens):
                    tokens = (prompts.tokens(sent), prompts.tokens(reply.content))
                self.cost += self.plan.options.cost(*tokens)
                if self._is_same_model(reply.model, accepted):
                    found[request.digest] = answers = replies.answers(self.book, reply, sent)
                    usable = all(answer.state != "skipped" for answer in answers.values())
                    rows.append((request.digest, replies.to_json(answers), usable, *tokens))
                    self._note_outcome(answers)
            stored.add_replies(db, self.version.id, rows)
            self._answer(found)

    def _is_same_model(self, reported: str, accepted: dict[str, object]) -> bool:
        version = self.version
        if reported and not version.reported_model or (accepted != version.accepted and not self.replies):
            self.version = replace(
                version, reported_model=version.reported_model or reported, accepted=accepted
            )
            stored.update_prompt(
                self.study.db,
                version.id,
                reported_model=self.version.reported_model,
                accepted=json.dumps(accepted),
            )
        if reported in ("", self.version.reported_model):
            return True
        if not self.error:
            following = versions.successor(self.study, version)
            self.error = UserError(
                f"The endpoint now answers with {reported} instead of {version.reported_model}, so the run stopped. "
                f"Run again to code with the new model, as version {following.number}."
            )
        return False

    def _note_outcome(self, answers: dict[int, LlmAnswer]) -> None:
        self.replies += 1
        self.usable += any(answer.state == "coded" for answer in answers.values())
        if self.replies == HOPELESS and not self.usable and not self.plan.options.retry:
            cause = next(iter(answers.values())).note
            self.error = self.error or UserError(
                f"The run stopped because none of the first {HOPELESS} replies held an answer. {cause}"
                + ADVICE.get(cause, "")
            )

    def _answer(self, found: dict[int, dict[int, LlmAnswer]]) -> None:
        """Call it inside a transaction."""
        rows: pd.DataFrame = self.by_digest.loc[list(found)]
        self.done += len(rows)
        stored.set_run_progress(self.study.db, self.run_id, self.done, self.cost)
        if self.trial or rows.empty:
            return
        coder = versions.coder_id(self.study, self.version)
        self.version = replace(self.version, coder_id=coder)
        counting = [each.id for each in rounds.every(self.study) if each.counts and each.kind == "main"]
        round_id = counting[-1] if counting else rounds.current(self.study).id
        codings.add(
            self.study.db,
            [
                codings.CodingRow(
                    item,
                    coder,
                    round_id,
                    variable,
                    answer.state,
                    answer.value,
                    "imported",
                    self.book.version,
                    note=answer.note,
                    blind=not quoted,
                    confidence=answer.confidence,
                )
                for digest, item, quoted in zip(
                    rows.index.tolist(), rows["item"].tolist(), rows["quoted"].tolist(), strict=True
                )
                for variable, answer in found[digest].items()
            ],
        )
