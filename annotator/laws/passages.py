"""What every reader makes of a document: its passages in reading order."""

from dataclasses import dataclass

TITLE = "title"
RECITALS = "recitals"
ENACTING = "enacting"
DIVISIONS = "divisions"
SIGNATURES = "signatures"
ANNEXES = "annexes"
NOTES = "notes"
PARTS = (TITLE, RECITALS, ENACTING, DIVISIONS, SIGNATURES, ANNEXES, NOTES)
# Follows the number of a section that a committee has struck from a bill.
STRUCK = " (struck)"


@dataclass(frozen=True)
class Provision:
    """A paragraph with its subparagraphs and points, one a line. `number` is empty if it has none."""

    text: str
    number: str = ""


@dataclass(frozen=True)
class Passage:
    """One article, or one stretch of another part.

    For an article headed "Article 5a Scope", `label` is "Article 5a", `article` "5a" and `heading` "Scope".
    """

    part: str
    provisions: tuple[Provision, ...]
    article: str = ""
    label: str = ""
    heading: str = ""
    prose: bool = False  # of a speech, letter or report, in which nothing shows a law

    @property
    def text(self) -> str:
        lines = (self.label, self.heading, *(provision.text for provision in self.provisions))
        return "\n".join(line for line in lines if line)


class Unreadable(Exception):
    """Why a reader gives up, and the way out: the end of a sentence that starts with the file's name."""
