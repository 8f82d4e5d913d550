"""Blocks as one HTML file that loads nothing and runs nothing, with each table and figure inside as a file."""

import base64
import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path

from annotator.analysis.report.blocks import Block, Figure, SectionHeading, Table, Text
from annotator.analysis.report.latex import latex
from annotator.charts import image_files
from annotator.common.progress import Progress
from annotator.files.writing import table_bytes

_TYPES = {"csv": "text/csv", "tex": "application/x-tex", "svg": "image/svg+xml"}
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


@dataclass(frozen=True)
class RenderedReport:
    html: str
    files: dict[str, bytes]  # every table as CSV and LaTeX, and every figure as SVG, by file name

    @property
    def preview(self) -> str:
        """For a frame inside the app, where the links of the contents would lead out of the report."""
        return self.html.replace("<nav>", '<nav style="display:none">', 1)


def render(title: str, blocks: Sequence[Block], progress: Progress) -> RenderedReport:
    files: dict[str, bytes] = {}
    body, contents, numbers = [], [], {"Table": 0, "Figure": 0}
    for place, block in enumerate(blocks):
        progress(place / len(blocks), "Drawing the figures")
        if isinstance(block, SectionHeading):
            body.append(f'<h{block.level} id="part-{place}">{escape(block.text)}</h{block.level}>')
            contents += [f'<a href="#part-{place}">{escape(block.text)}</a>'] * (block.level == 2)
        elif isinstance(block, Text):
            body.append(f'<p class="{block.kind}" dir="auto">{escape(block.text)}</p>')
        else:
            kind = type(block).__name__
            numbers[kind] += 1
            words = "-".join(re.findall("[a-z0-9]+", block.caption.lower())[:5])
            stem = f"{kind.lower()}-{numbers[kind]:02}-{words[:50]}"
            number = f"{kind} {numbers[kind]}"
            html, own = (
                _table(block, number, stem) if isinstance(block, Table) else _figure(block, number, stem)
            )
            body.append(html)
            files |= own
    style = Path(__file__).with_name("report.css").read_text("utf-8")
    head = (
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        f"<title>{escape(title)}</title><style>{style}</style>"
    )
    top = f"<h1>{escape(title)}</h1><nav>{' '.join(contents)}</nav>"
    return RenderedReport(
        "\n".join(
            [
                "<!doctype html>",
                f'<html lang="en"><head>{head}</head><body>{top}',
                *body,
                "</body></html>",
                "",
            ]
        ),
        files,
    )


def _address(name: str, content: bytes) -> str:
    return f"data:{_TYPES[name[-3:]]};base64,{base64.b64encode(content).decode()}"


def _caption(title: str, text: str, files: dict[str, bytes]) -> str:
    words = {"csv": "CSV", "tex": "LaTeX", "svg": "SVG"}
    links = [
        f'<a download="{name}" href="{_address(name, data)}">{words[name[-3:]]}</a>'
        for name, data in files.items()
    ]
    return f"<figcaption><b>{title}.</b> {escape(text)} {' '.join(links)}</figcaption>"


def _table(table: Table, title: str, stem: str) -> tuple[str, dict[str, bytes]]:
    def row(tag: str, cells: list[str]) -> str:
        kinds = (' class="number"' * number for number in table.numeric)
        marked = (f"<{tag}{kind}>{escape(cell)}</{tag}>" for kind, cell in zip(kinds, cells, strict=True))
        return f"<tr>{''.join(marked)}</tr>"

    files = {
        f"{stem}.csv": table_bytes(table.rows if table.data is None else table.data, "csv"),
        f"{stem}.tex": latex(table, stem).encode(),
    }
    rows = "\n".join(row("td", cells) for cells in table.cells())
    grid = f"<table><thead>{row('th', table.heads)}</thead><tbody>{rows}</tbody></table>"
    return f"<figure>{_caption(title, table.full_caption, files)}{grid}</figure>", files


def _figure(figure: Figure, title: str, stem: str) -> tuple[str, dict[str, bytes]]:
    name, drawn = f"{stem}.svg", image_files.svg(figure.chart).encode()
    image = f'<img alt="{escape(figure.caption)}" src="{_address(name, drawn)}">'
    return f"<figure>{_caption(title, figure.caption, {name: drawn})}{image}</figure>", {name: drawn}
