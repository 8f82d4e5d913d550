"""Coders, who codes what, and pilots."""

from collections.abc import Iterable
from numbers import Integral, Number, Real
from typing import TYPE_CHECKING, Any

from annotator.common.errors import UserError
from intercoder.base import StudyBase, study_method, with_notes

if TYPE_CHECKING:
    import pandas as pd

Names = str | Iterable[str]


class CoderMethods(StudyBase):
    @study_method
    def invite(self, name: str, *, role: str, base_url: str | None = None) -> str:
        """Return a coder's personal link, which replaces their earlier one.

        `role` is "lead", "expert" or "crowd", and `base_url` is where coders reach the server: by default
        the public address that is set for it, or else this computer.
        """
        from annotator.core import coders
        from annotator.server import address

        base_url = base_url or address.public_url() or "http://localhost:8501"
        return coders.link(self._study, coders.invite(self._study, str(name), role), base_url)

    @study_method
    def plan(
        self,
        *,
        design: str | None = None,
        sample: int | None = None,
        coders: int | None = None,
        experts: int | None = None,
        crowd: int | None = None,
        overlap: float | None = None,
        random_share: float | None = None,
        chosen_experts: int | None = None,
        chosen_crowd: int | None = None,
        limit: int | None = None,
    ) -> str:
        """Say who codes what, after changing it if any option is given.

        `design` is "fewest-labels", "one-sample", "same-sample", "experts-and-crowd", "everything" or "custom". The
        other options adjust it: the size of the random `sample`; how many `coders` of either kind, `experts` or
        `crowd` coders get each of its items; the share that goes to a second coder (`overlap`); the share of random
        items among all (`random_share`); how many get each item that the classifier picks (`chosen_experts`,
        `chosen_crowd`); and the most items for one coder (`limit`, 0 for no limit).
        """
        options = locals()
        from annotator.coding.queue import designs, plan_setup
        from annotator.core.plan import CodingPlan

        settings = {
            name: _number(name, options[name]) for name in designs.SETTINGS if options[name] is not None
        }
        if limit == 0:
            settings["limit"] = None
        if design or settings:
            current = self._study.load(CodingPlan)
            plan_setup.apply(
                self._study, designs.adjusted(design or designs.name_of(current), current, settings)
            )
        return plan_setup.describe(self._study)

    @study_method
    def send(self, *, id: Names = (), document: Names = (), to: Names = (), column: str = "document") -> str:
        """Send the items with these ids, or whole documents in reading order, and say who got how many.

        Each coder in `to` gets all of them. Items sent `to` nobody go to whoever codes next. `column` is the
        column that names each item's document.
        """
        from annotator.coding.queue import batches
        from annotator.core import coders, items

        ids, documents, people = _names(id), _names(document), coders.recipients(self._study, _names(to))
        if bool(ids) == bool(documents):
            raise UserError("Name either some items by their ids, or some documents.")
        if documents:
            return batches.send_documents(self._study, documents, people, column)
        numbers = items.numbers(self._study, ids)
        for unknown in (each for each in ids if each not in numbers):
            raise UserError(f"The study has no item {unknown}; check the id.")
        return batches.send(self._study, [numbers[each] for each in ids], people)

    @study_method
    def pilot_start(self, *, size: int | None = None, coder: Names = (), name: str = "") -> str:
        """End the current round and start a pilot of `size` fresh items, for these coders or for everyone.

        The usual size is 50, or a quarter of a small study.
        """
        from annotator.coding import pilots
        from annotator.core import coders

        size = pilots.usual_size(self._study) if size is None else _number("size", size)
        return pilots.start(self._study, size, coders.recipients(self._study, _names(coder)), name)

    @study_method
    def pilot_review(self, *, variable: str | None = None, name: str | None = None) -> "pd.DataFrame":
        """Everyone's answers and notes on the items where a pilot's coders differ; by default the latest pilot.

        Columns: id, text, coder, answer, note and agreement, the share of the item's coders who gave its
        commonest answer.
        """
        from annotator.analysis.agreement import by_round
        from annotator.coding import pilots
        from annotator.core import codebook

        pilot = pilots.named(self._study, name)
        chosen = codebook.variable(self._study, variable)
        return with_notes(
            pilots.review_table(self._study, pilot, chosen),
            f"{pilot.name}: {pilots.progress(self._study, pilot).sentence}",
            by_round.sentence(self._study, chosen, pilot),
        )

    @study_method
    def pilot_agreement(self, *, variable: str | None = None) -> "pd.DataFrame":
        """Krippendorff's alpha in each pilot, and then in the final data.

        Columns: round, value, low and high (its 95% interval), items and reason (why it is undefined).
        """
        from annotator.analysis.agreement import by_round
        from annotator.core import codebook

        return by_round.table(self._study, codebook.variable(self._study, variable))

    @study_method
    def pilot_end(self) -> str:
        """End the running pilot and start the main round."""
        from annotator.coding import pilots

        return pilots.end(self._study)


def _names(given: Names) -> list[str]:
    return list(dict.fromkeys(map(str, [given] if isinstance(given, str | Number) else given)))


def _number(name: str, value: Any) -> Any:
    """The value as a plain share or count. NumPy's numbers cannot be stored as they are."""
    share = name in ("overlap", "random_share")
    if not isinstance(value, Real if share else Integral):
        raise UserError(
            f"{value!r} is not {'a share between 0 and 1' if share else 'a whole number'}.", option=name
        )
    return int(value) if isinstance(value, Integral) and not share else float(value)
