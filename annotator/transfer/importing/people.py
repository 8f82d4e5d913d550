"""The coders of an import, under their names and roles in the study."""

import pandas as pd

from annotator.common.errors import UserError
from annotator.core import coders
from annotator.core.study import Study
from annotator.files.names import listed
from annotator.transfer.importing import answers, vocabulary
from annotator.transfer.importing.layouts import headings
from annotator.transfer.importing.options import CodingOptions
from db import coding_imports


def present(study: Study | None) -> dict[str, str]:
    """The role of each of the study's coders, but for those who are left over from undone imports."""
    idle = coding_imports.idle_coders(study.db) if study else {}
    return {
        coder.name: coder.role for coder in (coders.every(study) if study else ()) if coder.name not in idle
    }


def with_coders(
    cells: pd.DataFrame, sources: list[str], exact: bool, options: CodingOptions, study: Study | None
) -> pd.DataFrame:
    """The cells with `coder` and `role` as they will be stored, and `named` as the file spells the coder.

    One who is in the study already keeps their role.
    """
    there = present(study)
    found = vocabulary.each(cells["coder"], str.strip if exact else vocabulary.plain)
    if not exact:
        found = vocabulary.each(found, answers.spellings(found.value_counts(sort=False).to_dict(), there).get)
    names = found.unique().tolist()
    for option, name in [
        *(("map_coder", name) for name in options.map_coder),
        *(("role_of", name) for name in options.role_of),
    ]:
        if name not in names:
            raise UserError(
                f"There is no coder {name} in {listed(sources, 3)}; the coders are {listed(names)}.", option
            )
    renamed = {name: options.map_coder.get(name, name).strip() or name for name in names}
    stated = [pair for pair in _stated_roles(cells, found, sources) if pair[0] not in options.role_of]
    stated += options.role_of.items()
    if not coders.is_person(options.role):
        unstated = set(names).difference(name for name, _ in stated)
        stated += [(name, options.role) for name in unstated]
    roles = dict(there)
    for name, role in stated:
        new = renamed[name]
        if coders.is_person(roles.setdefault(new, role)) != coders.is_person(role):
            where = "in the study" if new in there else "in some rows"
            raise UserError(
                f"{new} has the role {roles[new]} {where}, not {role}; give a model's labels and a person's "
                "different names.",
                "map_coder",
            )
    stored = vocabulary.each(found, renamed.get)
    return cells.assign(
        named=found, coder=stored, role=vocabulary.each(stored, lambda name: roles.get(name, options.role))
    )


def machines_taken_for_people(codings: pd.DataFrame) -> list[str]:
    """A note on coders such as gpt-4 who have a person's role."""
    names = codings.loc[coders.is_person(codings["role"]), "coder"].unique()
    found = [name for name in names if headings.MACHINE.search(name)]
    note = (
        f"{listed(found)} counts as a person here. A machine's answers must be imported with the role model."
    )
    return [note] * bool(found)


def _stated_roles(cells: pd.DataFrame, names: pd.Series, sources: list[str]) -> list[tuple[str, str]]:
    if "role" not in cells:
        return []
    rows = pd.DataFrame({"name": names, "role": cells["role"].str.strip().str.lower()}).drop_duplicates()
    for place, role in rows.loc[~rows["role"].isin([*coders.ROLES, ""]), "role"].items():
        raise UserError(
            f"Row {cells.at[place, 'row']} of {sources[cells.at[place, 'source']]} has the role “{role}”; "
            f"use one of {', '.join(coders.ROLES)}, or leave that column out.",
            "leave_out",
        )
    return [(name, role) for name, role in rows.itertuples(index=False) if role]
