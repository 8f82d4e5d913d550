"""A regression as a paper's table: for the screen, for Word and for LaTeX."""

import struct
from html import escape

import pandas as pd

from annotator.analysis.regression.model_frame import INTERCEPT
from annotator.analysis.regression.regress import CORRECTED, LABELS_ONLY, METHODS, Regression
from annotator.analysis.regression.wording import left_out, number, references
from annotator.analysis.report.blocks import Table
from annotator.analysis.report.latex import latex
from annotator.files.writing import table_bytes
from learner.regression.few_clusters import FEW_CLUSTERS

STARS = (0.05, 0.01, 0.001)


def table(regression: Regression) -> Table:
    """A column for each method, with each standard error beneath its coefficient."""
    frame, data = regression.frame, regression.frame.data
    methods = [CORRECTED] if data.complete else list(METHODS)
    by_key, rows = regression.rows.set_index(["term", "method"]).to_dict("index"), []
    for term in [*regression.terms, *[INTERCEPT] * (INTERCEPT in frame.terms)]:
        found = [by_key[term, method] for method in methods]
        upper = [
            _shown(row["estimate"], "{}" + "*" * sum(row["p"] < star for star in STARS)) for row in found
        ]
        lower = [_shown(row["se"], "({})") for row in found]
        if data.logit:
            points, low, high = (found[0][name] for name in ("points", "points_low", "points_high"))
            upper.append("" if pd.isna(points) else f"{points:.1f}")
            lower.append("" if pd.isna(points) else f"[{low:.1f}, {high:.1f}]")
        rows += [[term, *upper], ["", *lower]]
    sizes = [len(data.answered) if method == LABELS_ONLY else len(frame.items) for method in methods]
    rows.append(["items", *(f"{size:,}" for size in sizes), *[""] * data.logit])
    heads = ["term", *methods, *["corrected, in points"] * data.logit]
    labels = (
        f" Corrected: predictions for all items, corrected with {len(data.answered):,} labels of a random sample."
        " Naive: labels where there are any, and else the classifier's predictions as if they were labels."
        " Labels-only: the random sample alone."
    ) * (not data.complete)
    terms = "".join(f" {note}" for note in [*references(regression), *left_out(regression)])
    effects = (
        " Points are average changes in the probability, with 95% intervals. The stars test the coefficients, "
        "so the two can disagree near the limit."
    ) * data.logit
    described = str(frame.specification)
    caption = (
        f"{described[0].upper()}{described[1:]}. Robust standard errors are in parentheses.{_clusters(regression)}"
        f"{terms}{labels}{effects} * p < 0.05, ** p < 0.01, *** p < 0.001."
    )
    return Table(caption, pd.DataFrame(rows, columns=heads), regression.rows, figures=tuple(heads[1:]))


def _clusters(regression: Regression) -> str:
    if not (count := regression.frame.data.cluster_count):
        return ""
    few = ", so the errors are CR2 and the tests use Satterthwaite's degrees of freedom" * (
        count < FEW_CLUSTERS
    )
    return f" There are {count:,} clusters{few}."


def _shown(value: float, pattern: str) -> str:
    return "" if pd.isna(value) else pattern.format(number(value))


def html(regression: Regression) -> str:
    """A plain table, which keeps its shape when it is pasted into a word processor."""
    found, rule = table(regression), "1px solid #888"

    def line(cells: list[str], tag: str, style: str) -> str:
        sides = ("right" if numeric else "left" for numeric in found.numeric)
        parts = (
            f'<{tag} style="text-align:{side};padding:0 .9em;{style}">{escape(_typeset(cell, side == "right"))}</{tag}>'
            for cell, side in zip(cells, sides, strict=True)
        )
        return f"<tr>{''.join(parts)}</tr>"

    body = [
        line(row, "td", "padding-top:.35em" if row[0] else "opacity:.7")
        for row in found.rows.to_numpy().tolist()
    ]
    return (
        f'<div style="overflow-x:auto"><table data-testid="regression" style="border-collapse:collapse;'
        f'border-top:{rule};border-bottom:{rule};font-variant-numeric:tabular-nums">'
        f"{line(found.heads, 'th', f'padding-block:.3em;border-bottom:{rule}')}{''.join(body)}</table></div>"
        f'<p style="font-size:.85em;opacity:.7;margin-top:.5em">{escape(found.caption)}</p>'
    )


def rtf(regression: Regression) -> str:
    found = table(regression)
    rows, numeric = [found.heads, *found.rows.to_numpy().tolist()], found.numeric
    edges = [3200 + 1450 * place for place in range(len(numeric))]
    lines = []
    for place, cells in enumerate(rows):
        rules = r"\clbrdrt\brdrs" * (place == 0) + r"\clbrdrb\brdrs" * (place in (0, len(rows) - 1))
        lines.append(r"\trowd\trgaph80" + "".join(rf"{rules}\cellx{edge}" for edge in edges))
        for cell, right in zip(cells, numeric, strict=True):
            lines.append(
                rf"\pard\intbl\q{'r' if right else 'l'} {_rtf_text(_typeset(cell, right and place > 0))}\cell"
            )
        lines.append(r"\row")
    start = r"{\rtf1\ansi\deff0{\fonttbl{\f0 Times New Roman;}}\fs22"
    return "\n".join([start, *lines, rf"\pard\sb120\fs18 {_rtf_text(found.caption)}\par}}"])


def _typeset(cell: str, numeric: bool) -> str:
    return cell.replace("-", "−") if numeric and cell not in METHODS else cell


def _rtf_text(text: str) -> str:
    """RTF writes every other character as signed UTF-16 units."""
    units = (unit for (unit,) in struct.iter_unpack("<h", text.encode("utf-16-le", "replace")))
    return "".join(
        chr(unit) if 32 <= unit < 127 and chr(unit) not in "\\{}" else rf"\u{unit}?" for unit in units
    )


def as_file(regression: Regression, extension: str) -> bytes:
    """tex, rtf and html are the paper's table. Any table format gives the rows of `regress`."""
    if extension == "tex":
        return latex(table(regression), "regression").encode()
    if extension == "rtf":
        return rtf(regression).encode()
    if extension == "html":
        return f'<!doctype html><meta charset="utf-8"><title>Regression</title>{html(regression)}'.encode()
    return table_bytes(regression.rows, extension)
