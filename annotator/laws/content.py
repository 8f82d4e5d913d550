"""What a reader finds in a document."""

from collections.abc import Iterable
from functools import cached_property

from annotator.laws.outline import outline
from annotator.laws.passages import Passage
from annotator.laws.prose import clean_paragraphs


class Content:
    """A document as plain paragraphs and, worked out only if needed, as the passages of a law.

    `marked_up` gives the passages where the file's own markup says what they are, and `verbatim` a plain
    text file's characters.
    """

    def __init__(
        self,
        paragraphs: Iterable[str],
        notes: Iterable[str] = (),
        marked_up: list[Passage] | None = None,
        verbatim: str = "",
    ) -> None:
        self._paragraphs, self._notes = list(paragraphs), list(notes)
        self._marked_up, self._verbatim = marked_up, verbatim

    @cached_property
    def passages(self) -> list[Passage]:
        return outline(self._paragraphs, self._notes) if self._marked_up is None else self._marked_up

    @property
    def is_law(self) -> bool:
        return not any(passage.prose for passage in self.passages)

    @cached_property
    def paragraphs(self) -> list[str]:
        """In reading order, with any footnotes last."""
        return clean_paragraphs([*self._paragraphs, *self._notes])

    @property
    def text(self) -> str:
        return self._verbatim.replace("\r\n", "\n").strip() or "\n".join(self.paragraphs)
