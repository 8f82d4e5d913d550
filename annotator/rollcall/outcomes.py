"""Whether a vote passed."""

import re
from fractions import Fraction

PASS, FAIL = "pass", "fail"
SENATORS = 100

# Each may follow what was voted on, as in "Joint Resolution Defeated".
_FAILED = re.compile(
    r"(?:[a-z ]+ )?(?:fail(?:ed|s|ure)?|rejected|defeated|lost|veto sustained|not well taken"
    r"|not (?:pass(?:ed)?|agreed(?: to)?|adopted|approved|invoked|sustained))|no|n|false|0(?:\.0+)?"
)
_PASSED = re.compile(
    r"(?:[a-z ]+ )?(?:pass(?:ed|es)?|agreed(?: to)?|adopted|approved|accepted|carried|confirmed|invoked"
    r"|overridden|sustained|well taken)|yes|y|true|1(?:\.0+)?"
)
_OTHER_CATEGORIES = (
    *("amendment", "cloture", "conviction", "leadership", "nomination", "procedural", "quorum"),
    *("recommit", "treaty", "veto-override", "unknown"),
)
# The chambers' questions. A motion to concur in the other chamber's amendment passes the bill.
_ON_PASSAGE = re.compile(
    r"(?:On )?(?:Final )?Passage(?!.*(?:objection|veto))"
    r"|On (?:Agreeing to )?the (?:(?:Joint |Concurrent )?Resolution(?! of Rat)|Conference Report)"
    r"|(?:On (?:the )?Motion to )?(?:Suspend (?:the )?Rules and (?:Agree|Pass|Concur)|Concur)",
    re.IGNORECASE,
)
_OTHER_QUESTION = re.compile(
    r"^On |motion|amendment|cloture|previous question|table|recommit|proceed|nomination|quorum|veto|objection|adjourn",
    re.IGNORECASE,
)
_MAJORITIES = {"1/2": Fraction(1, 2), "3/5": Fraction(3, 5), "2/3": Fraction(2, 3)}


def official(result: str) -> str | None:
    """PASS or FAIL for a result as the chambers, or people in their tables, write it. None for any other."""
    words = " ".join(result.partition("(")[0].replace("_", " ").casefold().split())
    return FAIL if _FAILED.fullmatch(words) else PASS if _PASSED.fullmatch(words) else None


def counted(yeas: int, nays: int, requires: str, chamber: str) -> str | None:
    """The outcome of a vote whose official result is missing. None if the majority is of no known kind.

    Three fifths in the Senate are of all senators, voting or not. A tie fails.
    """
    majority = _MAJORITIES.get(requires)
    if majority is None:
        return None
    voting = SENATORS if (requires, chamber) == ("3/5", "Senate") else yeas + nays
    return PASS if yeas > nays and yeas >= majority * voting else FAIL


def chamber_name(text: str) -> str:
    return {"h": "House", "house": "House", "s": "Senate", "senate": "Senate"}.get(text.strip().lower(), text)


def on_passage(category: str, question: str) -> bool:
    """Whether a vote decides on the measure itself, as far as its category and its question tell."""
    if category in _OTHER_CATEGORIES:
        return False
    return (
        category.startswith("passage")
        or not _OTHER_QUESTION.search(question)
        or bool(_ON_PASSAGE.match(question))
    )
