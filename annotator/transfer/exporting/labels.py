"""The labels export: a row for each item, with people's final answers. Machines' stand in columns of their own."""

from collections.abc import Iterator, Sequence

import pandas as pd

from annotator.core import items, labels, machines, sample
from annotator.core.codebook import Variable
from annotator.core.study import Study
from annotator.files import names
from annotator.transfer.exporting.joining import item_pieces, label_column, with_user_columns

ITEM_COLUMNS = ("id", "text", "sampled", "inclusion_probability", "excluded")


def label_rows(study: Study, variables: Sequence[Variable]) -> Iterator[pd.DataFrame]:
    titles = names.distinct((variable.name for variable in variables), ITEM_COLUMNS)
    found = [[labels.labels(study, view) for view in variable.depths] for variable in variables]
    by_machine = [machine_labels(study, variable) for variable in variables]
    design = SamplingColumns(study)
    for piece in item_pieces(study):
        first, details = [], []
        for title, variable, (rows, *coarser) in zip(titles, variables, found, strict=True):
            label, *others = _columns(title, variable, rows.reindex(piece.index))
            first.append(label)
            for view, at_depth in zip(variable.depths[1:], coarser, strict=True):
                column = label_column(at_depth["label"].reindex(piece.index), [view])
                first.append(column.rename(f"{title}_depth_{view.depth}"))
            details += others
        for title, variable, answers in zip(titles, variables, by_machine, strict=True):
            details += [
                label_column(own.reindex(piece.index), [variable]).rename(f"{title}_machine_{name}")
                for name, own in answers.items()
            ]
        ours = pd.concat([piece[["id", "text"]], *first, *details, design.columns(piece.index)], axis=1)
        yield with_user_columns(ours.set_axis(names.distinct(ours.columns), axis=1), piece)


def machine_labels(study: Study, variable: Variable) -> dict[str, pd.Series]:
    """Each machine's answers, by `item`."""
    return {
        str(name): own.set_index("item")["label"]
        for name, own in machines.answers(study, variable).groupby("coder")
    }


def _columns(title: str, variable: Variable, rows: pd.DataFrame) -> list[pd.Series]:
    columns = {
        title: label_column(rows["label"], [variable]),
        f"{title}_source": rows["source"].astype("str"),
        f"{title}_codings": rows["codings"].fillna(0).astype(int),
        f"{title}_agreement": rows["agreement"].astype(float),
    }
    if variable.kind == "ordinal":
        columns[f"{title}_rank"] = (
            rows["label"].map({name: rank for rank, name in enumerate(variable.names, 1)}).astype("Int64")
        )
    if variable.multi:
        for name, chosen in zip(variable.names, labels.indicators(variable, rows["label"]).T, strict=True):
            columns[f"{title}: {name}"] = pd.Series(chosen, rows.index, "Int64").where(rows["label"].notna())
    return [column.rename(name) for name, column in columns.items()]


class SamplingColumns:
    """Each item's place in the sample, read once for all pieces."""

    def __init__(self, study: Study) -> None:
        self._members = sample.members(study)
        self._chances = sample.inclusion_probabilities(study)
        self._excluded = list(items.exclusions(study))

    def columns(self, index: pd.Index) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "sampled": index.isin(self._members).astype(int),
                "inclusion_probability": self._chances.reindex(index),
                "excluded": index.isin(self._excluded).astype(int),
            },
            index=index,
        )
