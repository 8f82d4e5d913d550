"""Altair charts as files, drawn on this machine."""

import io
import sys
from typing import Any

from annotator.common.errors import UserError

ADDRESS_SPACE_GB = 64  # The JavaScript engine that draws charts reserves half of this, and uses hardly any.


def _check_address_space() -> None:
    """Short of address space, that engine would end the whole process."""
    if sys.platform != "win32":
        import resource

        limit = resource.getrlimit(resource.RLIMIT_AS)[0]
        if limit != resource.RLIM_INFINITY and limit < ADDRESS_SPACE_GB * 2**30:
            raise UserError(
                f"Charts cannot be saved while virtual memory is limited to under {ADDRESS_SPACE_GB} GB, "
                "although they use little real memory. Run `ulimit -v unlimited` first, or ask your "
                "administrator to limit real memory instead."
            )


def svg(chart: Any) -> str:
    _check_address_space()
    file = io.StringIO()
    chart.save(file, format="svg")
    return file.getvalue()


def png(chart: Any) -> bytes:
    _check_address_space()
    file = io.BytesIO()
    chart.save(file, format="png", scale_factor=3)
    return file.getvalue()
