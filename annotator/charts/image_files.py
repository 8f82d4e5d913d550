"""Altair charts as files, drawn on this machine."""

import io
from typing import Any


def svg(chart: Any) -> str:
    file = io.StringIO()
    chart.save(file, format="svg")
    return file.getvalue()


def png(chart: Any) -> bytes:
    file = io.BytesIO()
    chart.save(file, format="png", scale_factor=3)
    return file.getvalue()
