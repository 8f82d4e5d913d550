"""LLM coders."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from intercoder.base import FilePath, StudyBase, study_method, with_notes

if TYPE_CHECKING:
    import pandas as pd

    from annotator.coding.llm.plans import RunOptions, RunPlan


class LlmMethods(StudyBase):
    @study_method
    def llm_add(
        self,
        name: str,
        *,
        url: str,
        model: str,
        key_env: str | None = None,
        ask_key: bool = False,
        key: str | None = None,
        temperature: float | None = None,
        max_tokens: int | None = None,
    ) -> "pd.DataFrame":
        """Add an LLM coder on an OpenAI-compatible endpoint, or give one another model. Returns its versions.

        Naming `url` confirms that this study's texts may go there; nothing is sent yet. `key_env` names an
        environment variable that holds the key, and `ask_key` asks for the key without showing it. The address
        and the key are kept in your settings folder, never in the study.
        """
        import getpass

        from annotator.coding.llm import overview, versions

        key = getpass.getpass("API key: ") if ask_key else key
        version = versions.add(
            self._study,
            name,
            url,
            model,
            key=key or "",
            key_variable=key_env or "",
            temperature=temperature,
            max_tokens=max_tokens,
        )
        return with_notes(
            overview.table(self._study, version.name),
            f"Version {version.number} of {version.name} may now send this study's texts to {version.prompt.host}. "
            "Nothing has been sent yet.",
        )

    @study_method
    def llm_prompt(self, name: str, *, instructions: FilePath | None = None, reset: bool = False) -> str:
        """The prompt's instructions, which are written from the codebook until you change them.

        `instructions` is a UTF-8 text file with your own, and `reset` goes back to the codebook's. Either makes a
        new version. Intercoder adds a description of the answer's form, so your text need not have one.
        """
        from annotator.coding.llm import versions
        from annotator.common.errors import UserError

        if reset or instructions is not None:
            try:
                text = "" if reset or instructions is None else Path(instructions).read_text("utf-8-sig")
            except UnicodeDecodeError:
                raise UserError(f"{instructions} is not a UTF-8 text file; save it as one.") from None
            versions.change(self._study, name, text)
        return versions.current(self._study, name).prompt.instructions

    @study_method
    def llm_try(
        self,
        name: str,
        *,
        limit: int | None = None,
        input_price: float | None = None,
        output_price: float | None = None,
        dry_run: bool = False,
    ) -> "pd.DataFrame":
        """Try the prompt on `limit` (40) coded items outside the random sample, and return the misses.

        The notes give the score of each version on the same items. A trial makes no codings, and a later run
        does not pay for its texts again. `dry_run` only says what would be sent.
        """
        from annotator.coding.llm import trials

        options = self._run_options(name, input_price, output_price, limit=limit)
        plan = trials.plan(self._study, name, options)
        if dry_run:
            return _planned(plan)
        run = trials.run(self._study, name, options, self._progress)
        trial = trials.result(self._study, name)
        return with_notes(
            trial.misses, run.summary, trial.summary, trials.shortfall(plan), *trial.comparisons
        )

    @study_method
    def llm_run(
        self,
        name: str,
        *,
        limit: int | None = None,
        coded_only: bool = False,
        retry: bool = False,
        input_price: float | None = None,
        output_price: float | None = None,
        cap: float | None = None,
        concurrency: int = 32,
        version: int | None = None,
        dry_run: bool = False,
    ) -> "pd.DataFrame":
        """Have an LLM coder answer the items that it has not been asked about. Returns its versions.

        `limit` takes so many of them at random, and `coded_only` those that a person has coded. `retry` also asks
        again where an answer is missing. Prices are for a million tokens and are remembered; the run stops before
        it costs more than `cap`. After an interruption, call it again to continue. `dry_run` sends nothing, and
        returns the host, the texts, the tokens and the cost.
        """
        from annotator.coding.llm import overview, plans, runs

        options = self._run_options(
            name,
            input_price,
            output_price,
            limit=limit,
            coded_only=coded_only,
            retry=retry,
            cap=cap,
            concurrency=concurrency,
        )
        if dry_run:
            return _planned(plans.plan(self._study, name, options, version))
        run = runs.run(self._study, name, options, version, self._progress)
        standing = overview.standing(self._study, name, run.version)
        return with_notes(overview.table(self._study, name), run.summary, standing)

    @study_method
    def llm_pause(self, name: str) -> bool:
        """Pause a run in any process, once the requests on their way are answered. Returns whether there was one."""
        from annotator.coding.llm import runs, versions

        versions.of(self._study, name)
        return runs.pause(self._study, name)

    @study_method
    def llm_list(self) -> "pd.DataFrame":
        """Every version of every LLM coder, with its model, answers, tokens and cost."""
        from annotator.coding.llm import overview, versions

        notes = [overview.standing(self._study, name) for name in versions.names(self._study)]
        return with_notes(overview.table(self._study), *notes or ["The study has no LLM coder."])

    @study_method
    def llm_disconnect(self, name: str) -> None:
        """Stop this LLM coder from sending texts, and delete its key unless another uses it. Its answers stay."""
        from annotator.coding.llm import endpoints, runs, versions

        versions.of(self._study, name)
        runs.pause(self._study, name)
        endpoints.disconnect(self._study, name)

    def _run_options(
        self, name: str, input_price: float | None, output_price: float | None, **options: Any
    ) -> "RunOptions":
        from annotator.coding.llm import plans, runs

        if input_price is None and output_price is None:
            input_price, output_price = runs.last_prices(self._study, name)
        return plans.RunOptions(input_price=input_price, output_price=output_price, **options)


def _planned(plan: "RunPlan") -> "pd.DataFrame":
    import pandas as pd

    row = {
        "name": plan.version.name,
        "version": plan.version.number,
        "host": plan.endpoint.host,
        "texts": plan.texts,
        "tokens_in": plan.tokens_in,
        "tokens_out": plan.tokens_out,
        "cost": plan.cost,
    }
    return with_notes(pd.DataFrame([row]).astype({"cost": float}), plan.summary)
