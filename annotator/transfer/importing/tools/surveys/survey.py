"""What the files of all survey tools are read into."""

import re
from dataclasses import dataclass, field

import pandas as pd

# By `names.key` of a column's name, its wording or its import id.
PERSONAL = re.compile(
    r"ipaddress|recipient.*|location(latitude|longitude|accuracy)|external(data)?reference"
    r"|name|(first|last)name|email(address)?|customdata\d*"
)
BOOKKEEPING = re.compile(
    r"(start|end|recorded)date|(start|completion|lastmodified)time|status|progress|duration.*|finished"
    r"|distributionchannel|userlanguage|responseset|collectorid"
)


@dataclass(frozen=True)
class Question:
    """What a closed question asks: about the item with this id or text, on this variable if it says."""

    id: str = ""
    text: str = ""
    variable: str = ""


@dataclass(frozen=True, eq=False)
class Survey:
    tool: str
    responses: pd.DataFrame  # without what is personal
    respondent: str | None
    closed: dict[str, Question]  # with the rows of a grid as its items
    free: list[str]
    grid: dict[str, tuple[str, str]] = field(default_factory=dict)  # each column's question and row, in words
    personal: list[str] = field(default_factory=list)
    skipped: dict[int, str] = field(default_factory=dict)


def is_open(answers: pd.Series) -> bool:
    filled = answers[answers != ""]
    if filled.empty or filled.nunique() < 0.8 * len(filled):
        return False
    return filled.str.count(r"\S+").mean() >= 4 or len(filled) > 7 and not filled.str.match(r"[-+]?\d").all()
