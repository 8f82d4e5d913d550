"""The columns that say more about a coding: its coder's role, its duration, a note or a machine's confidence."""

from dataclasses import replace

from annotator.files import names
from annotator.transfer.importing.layouts.clues import Clues
from annotator.transfer.importing.layouts.layout import BY_HEADING, DETAILS, OWN_DETAILS, Layout

_DERIVED = ("round", "version")  # An export has them, and an import gives each coding its own.


def with_details(clues: Clues, found: Layout) -> Layout:
    """Where nobody is named as a coder, a `role` or a `comment` is the text's own."""
    free, details = found.unused(clues.table.columns), {}
    by_someone = (
        found.coder or clues.options.coder or "model" in (clues.options.role, *clues.options.role_of.values())
    )
    for detail, usual in DETAILS.items():
        for answer in found.answers:
            # Beside gpt_label, gpt_confidence is as good as gpt_label_confidence.
            stems = dict.fromkeys([names.key(answer), names.key(answer).removesuffix("label")])
            if name := names.find(free, [stem + each for stem in stems if stem for each in usual]):
                details[detail, answer] = name
        for_row = by_someone and found.shape not in BY_HEADING and (detail != "role" or found.coder)
        if for_row and (name := names.find(free, usual)):
            details[detail, ""] = name
    if clues.is_own_export:
        details |= {(name, ""): name for name in OWN_DETAILS if name in free}
        derived = [name for name in free if name in _DERIVED or name.startswith("label_depth_")]
        found = replace(found, left_out=(*found.left_out, *derived))
    elif found.variable and "kind" in free:
        details["kind", ""] = "kind"
    return replace(found, details=details)
