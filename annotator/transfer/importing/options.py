"""What a user can say about a file of codings. The names are those of the command's options."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from annotator.common.errors import UserError
from annotator.core.coders import ROLES

# What the headings of the columns of answers name.
SHAPES = {
    "long": "Each column of answers is a variable",
    "wide": "Each column of answers is a coder",
    "indicators": "Each column of answers is a category, marked 0 or 1",
    "by-coder": "Each column of answers is an item",
    "coder-variable": "Each heading names a coder and then a variable",
    "variable-coder": "Each heading names a variable and then a coder",
    "pairs": "Each pair of columns is one variable, answered by the same two coders",
}
# Where a survey or a batch of Mechanical Turk has its items.
ITEMS_IN = ("rows", "questions", "inputs")
REPEATS = ("last", "combine")


@dataclass(frozen=True)
class CodingOptions:
    """None and () leave a matter to the file's names and structure. A column given as "" means that there is none."""

    sheet: str | None = None
    encoding: str | None = None
    header_rows: int | None = None

    shape: str | None = None
    column: tuple[str, ...] = ()  # those with answers
    id: str | None = None
    text: str | None = None
    coder_column: str | None = None
    variable_column: str | None = None
    leave_out: tuple[str, ...] = ()
    items_in: str | None = None

    coder: str | None = None  # of a file that names none
    role: str = "crowd"  # of new coders for whom the file names none
    role_of: Mapping[str, str] = field(default_factory=dict)
    map_coder: Mapping[str, str] = field(default_factory=dict)

    variable: str | None = None
    map_category: Mapping[str, str] = field(default_factory=dict)  # to "" for no answer
    separator: str | None = None  # between several answers in a cell; "" if a cell is one answer
    order: tuple[str, ...] = ()  # the categories of a scale, lowest first
    repeated: str | None = None  # what to do where a coder answers an item several times
    add_categories: bool = False
    random_sample: bool = False

    def __post_init__(self) -> None:
        choices = [
            ("shape", self.shape, (*SHAPES,)),
            ("items_in", self.items_in, ITEMS_IN),
            ("repeated", self.repeated, REPEATS),
            ("header_rows", self.header_rows, (0, 1, 2)),
            ("role", self.role, ROLES),
            *(("role_of", role, ROLES) for role in self.role_of.values()),
        ]
        for option, value, allowed in choices:
            if value is not None and value not in allowed:
                raise UserError(
                    f"“{value}” is not a choice here; use one of {', '.join(map(str, allowed))}.", option
                )
