"""A table as LaTeX that compiles whatever its cells hold, and fits the page."""

import re
from dataclasses import dataclass
from math import ceil

from annotator.analysis.report.blocks import Table

NEEDS = r"% Needs \usepackage[T1]{fontenc} and \usepackage{array,booktabs,longtable}"
MOST_LINES = 35  # of a table that floats; a longer one runs over pages
# Widths are in characters, each of half an em. These fill a line of the article class.
SIZES = {"normalsize": 69, "small": 74, "footnotesize": 81, "scriptsize": 86}
GAP = 1.2
NARROWEST = 16  # a column of text is not wrapped below this while a smaller size would avoid it
_SPECIAL = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_{}"},
        # After the \\ that ends a row, [ and * would be read as its options.
        **{sign: f"{{{sign}}}" for sign in "[]*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\textquotedbl{}",
    }
)


@dataclass(frozen=True)
class _Layout:
    size: str
    columns: str
    lines: int


def escape(text: str) -> str:
    text = re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", text)
    # A long run without spaces, such as an address, may break anywhere.
    text = re.sub(r"\S{24,}", lambda run: "\0".join(re.findall(".{1,4}", run[0])), text)
    text = re.sub(r"([-,'])(?=\1)", r"\1{}", text.translate(_SPECIAL))  # Doubled, they are other signs.
    return text.replace("\0", r"\allowbreak{}")


def latex(table: Table, label: str) -> str:
    cells, numeric = table.cells(), table.numeric
    layout = _layout(table.heads, cells, numeric)
    caption = f"\\caption{{{escape(table.full_caption)}}}\\label{{tab:{label}}}"
    heads = [
        "\\shortstack[r]{" + "\\\\".join(map(escape, head.split())) + "}"
        if number and " " in head
        else escape(head)
        for head, number in zip(table.heads, numeric, strict=True)
    ]
    head = ["\\toprule", " & ".join(heads) + " \\\\", "\\midrule"]
    body = [*(_row(row, numeric) for row in cells), "\\bottomrule"]
    style = f"\\{layout.size}\\setlength{{\\tabcolsep}}{{{GAP / 4}em}}"
    if layout.lines > MOST_LINES:
        start = [f"\\begingroup{style}", f"\\begin{{longtable}}{{{layout.columns}}}", f"{caption} \\\\"]
        lines = [*start, *head, "\\endfirsthead", *head, "\\endhead", *body, "\\end{longtable}\\endgroup"]
    else:
        start = ["\\begin{table}[htbp]", f"\\centering{style}", caption]
        lines = [
            *start,
            f"\\begin{{tabular}}{{{layout.columns}}}",
            *head,
            *body,
            "\\end{tabular}\\end{table}",
        ]
    return "\n".join([NEEDS, *_stand_ins("".join(lines)), *lines, ""])


def _row(cells: list[str], numeric: list[bool]) -> str:
    shown = (
        cell.replace("-", "$-$") if number else escape(cell)
        for cell, number in zip(cells, numeric, strict=True)
    )
    return " & ".join(shown) + " \\\\"


def _stand_ins(text: str) -> list[str]:
    """pdfLaTeX stops at a character that no package has defined. These print its code point instead."""
    return [
        f"\\expandafter\\providecommand\\csname u8:\\detokenize{{{sign}}}\\endcsname"
        f"{{\\allowbreak[U+{ord(sign):04X}]\\allowbreak}}"
        for sign in sorted(set(text))
        if not sign.isascii()
    ]


def _layout(heads: list[str], cells: list[list[str]], numeric: list[bool]) -> _Layout:
    """The largest size at which the table fits. If need be, the longer columns of text wrap."""
    natural = [
        max(map(len, [*(head.split() if number else [head]), *column, " "]))
        for head, number, *column in zip(heads, numeric, *cells, strict=True)
    ]
    wraps = {k: width for k, width in enumerate(natural) if not numeric[k] and width > NARROWEST}
    fixed = sum(natural) - sum(wraps.values()) + GAP * len(natural)
    size = next(
        (name for name, room in SIZES.items() if fixed + NARROWEST * len(wraps) <= room), "scriptsize"
    )
    room = SIZES[size] - fixed
    columns = ["r" if number else "l" for number in numeric]
    if sum(wraps.values()) <= room:
        return _Layout(size, "".join(columns), len(cells))
    # By the root, or a column of definitions would leave nothing for the names.
    parts = {k: width**0.5 / sum(other**0.5 for other in wraps.values()) for k, width in wraps.items()}
    fixed = min(fixed, SIZES[size] - NARROWEST / 2 * len(wraps))
    for k, part in parts.items():
        width = f"\\dimexpr{part - 0.005:.2f}\\linewidth-{part * fixed / 2:.1f}em"
        columns[k] = f">{{\\raggedright\\arraybackslash\\hspace{{0pt}}}}p{{{width}}}"
    room = SIZES[size] - fixed
    lines = sum(max([1, *(ceil(len(row[k]) / (room * parts[k])) for k in parts)]) for row in cells)
    return _Layout(size, "".join(columns), lines)
