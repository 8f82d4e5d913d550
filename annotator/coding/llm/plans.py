"""What a run would send, where to, and at what cost. Planning sends nothing."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from annotator.coding.llm import endpoints, prompts, versions
from annotator.coding.llm.endpoints import Endpoint
from annotator.common.errors import UserError
from annotator.common.plurals import counted
from annotator.core import cache, items
from annotator.core.machines import PromptVersion
from annotator.core.study import Study
from db import machines as stored

MOST_AT_ONCE = 256
TOKENS_A_FIELD, TOKENS_A_REASON, TOKENS_AROUND = 10, 35, 12


@dataclass(frozen=True)
class RunOptions:
    """Prices are for a million tokens. `cap` is the most that the run may cost, in the same currency."""

    limit: int | None = None
    coded_only: bool = False  # only the items that a person has coded
    retry: bool = False  # also the items on which an answer is missing
    input_price: float | None = None
    output_price: float | None = None
    cap: float | None = None
    concurrency: int = 32

    def __post_init__(self) -> None:
        if self.limit is not None and self.limit < 1:
            raise UserError("The number of texts must be at least 1.", option="limit")
        if not 1 <= self.concurrency <= MOST_AT_ONCE:
            raise UserError(
                f"Between 1 and {MOST_AT_ONCE} requests can be sent at once.", option="concurrency"
            )
        if not all(
            0 <= (amount or 0) < math.inf for amount in (self.input_price, self.output_price, self.cap)
        ):
            raise UserError("Prices and the spending cap must be numbers from 0 upwards.")
        if (self.input_price is None) != (self.output_price is None):
            raise UserError("Give both the price of input tokens and the price of output tokens.")
        if self.cap is not None and self.input_price is None:
            raise UserError(
                "A spending cap needs the prices of input and output tokens.", option="input_price"
            )

    def cost(self, tokens_in: float, tokens_out: float) -> float:
        return (tokens_in * (self.input_price or 0) + tokens_out * (self.output_price or 0)) / 1e6


@dataclass(frozen=True, eq=False)
class RunPlan:
    """`rows` has item, digest, tokens, quoted and paid (its reply is stored), in the order of sending."""

    version: PromptVersion
    endpoint: Endpoint
    options: RunOptions
    rows: pd.DataFrame
    texts: int  # distinct, and still to be sent
    tokens_in: int
    tokens_out: int

    @property
    def cost(self) -> float | None:
        return (
            None if self.options.input_price is None else self.options.cost(self.tokens_in, self.tokens_out)
        )

    @property
    def summary(self) -> str:
        version, options = self.version, self.options
        if not self.texts:
            return f"Version {version.number} of {version.name} has replied to all these texts, so nothing is sent."
        columns = f", with their {', '.join(version.prompt.columns)}," if version.prompt.columns else ""
        sentences = [
            f"Version {version.number} of {version.name} sends {counted(self.texts, 'text')}{columns} to the model "
            f"{version.prompt.model} at {self.endpoint.described}.",
            f"That is about {_rounded(self.tokens_in):,} input tokens and {_rounded(self.tokens_out):,} output tokens.",
        ]
        if self.cost is not None:
            sentences.append(f"At your prices it costs about {money(self.cost)}.")
        if options.cap is not None:
            sentences.append(f"The run stops before it has cost {money(options.cap)}.")
        if not version.id:
            sentences.append(
                "This is a new version, as the codebook or the columns that coders see have changed."
            )
        return " ".join(sentences)


def plan(study: Study, name: str, options: RunOptions, number: int | None = None) -> RunPlan:
    """The items that this version has not been asked about, in a random order."""
    version = versions.current(study, name, number)
    wanted = items.corpus(study)
    if version.coder_id is not None:
        wanted = wanted[~wanted.isin(stored.asked_items(study.db, version.coder_id, options.retry))]
    if options.coded_only:
        wanted = wanted[wanted.isin(stored.items_coded_by_people(study.db))]
    return plan_for(study, version, options, shuffled(study, wanted)[: options.limit].tolist())


def plan_for(study: Study, version: PromptVersion, options: RunOptions, chosen: list[int]) -> RunPlan:
    prompt = version.prompt
    endpoint = endpoints.endpoint(study, version.name, prompt.host)
    # A page plans again whenever a price is typed, and a large corpus takes seconds to read.
    rests_on = cache.fingerprint(items.items_fingerprint(study), prompt, np.array(chosen).tobytes())
    rows = study.cached(("llm plan", version.name), rests_on, lambda: digests(study, version, chosen))
    rows = rows.assign(
        paid=rows["digest"].isin(stored.replied(study.db, version.id, usable_only=options.retry))
    )
    unpaid = rows[~rows["paid"]].drop_duplicates("digest")
    tokens_in = unpaid["tokens"].sum() + len(unpaid) * (prompts.tokens(prompt.text) + TOKENS_AROUND)
    each_out: float = TOKENS_A_FIELD * len(prompt.schema["properties"]) + TOKENS_A_REASON
    replies, seen_in, seen_out, *_ = stored.usage(study.db, version.id)
    if replies >= 10 and len(unpaid):  # A trial shows how this model counts, and how much it writes.
        tokens_in, each_out = len(unpaid) * seen_in / replies, seen_out / replies
    return RunPlan(version, endpoint, options, rows, len(unpaid), int(tokens_in), int(len(unpaid) * each_out))


def digests(study: Study, version: PromptVersion, chosen: Iterable[int]) -> pd.DataFrame:
    """Columns item, digest, tokens and quoted for those of these items that have a text, in the order given."""
    order, prompt = pd.Index(list(chosen), dtype=int), version.prompt
    rows = np.fromiter(
        (
            (item, prompts.digest(message), prompts.tokens(message), prompts.quotes(prompt, text))
            for item, text, message in prompts.messages(study, prompt, order.tolist())
        ),
        [("item", np.int64), ("digest", np.int64), ("tokens", np.int32), ("quoted", bool)],
    )
    return pd.DataFrame(rows[np.argsort(order.get_indexer(rows["item"]))])


def shuffled(study: Study, chosen: pd.Index) -> pd.Index:
    """In a lasting random order that has nothing to do with the sample's.

    Shares are corrected on the assumption that having a machine's answer does not depend on being sampled.
    """
    places = np.random.default_rng([study.seed, 0, 1]).random(chosen.to_numpy().max(initial=0) + 1)
    return chosen[np.argsort(places[chosen])]


def money(amount: float) -> str:
    return f"{amount:,.2f}" if amount >= 0.1 or not amount else f"{amount:.4f}"


def _rounded(count: int) -> int:
    return round(count, 2 - len(str(count)))
