"""The replication package: data, codebook, settings, seed, versions and a data dictionary."""

import json
import zipfile
from dataclasses import asdict, replace
from itertools import chain
from typing import BinaryIO

from annotator.common.progress import Progress, quiet
from annotator.common.versions import versions
from annotator.core import codebook, items, machines
from annotator.core.codebook.file import to_text
from annotator.core.labels import LabelRule
from annotator.core.plan import CodingPlan
from annotator.core.study import Study
from annotator.model.training.settings import ClassifierSettings
from annotator.transfer.exporting import tables
from annotator.transfer.exporting.archive import add_table, add_text
from annotator.transfer.exporting.dictionary import dictionary
from annotator.transfer.exporting.tables import ExportOptions

_README = """\
# {title}

| file | holds |
|---|---|
| items.csv | The texts, with the researcher's ids and columns. |
| codings.csv | Each coder's answers that count. |
| history.csv | Every answer ever stored: changed, unsure, practice and adjudication too. |
| labels.csv | Each item's final labels, and its place in the random sample. |
| predictions.csv | The classifier's predictions, if there is one, made without each item's own label. |
| evidence.csv | The passages that answers rest on, if the codebook asks for them. |
| machines.csv | Each LLM's prompt, model, settings, dates and tokens, if any. Its answers are in codings.csv. |
| dictionary.csv | What every column means. |
| codebook.yaml | The codebook; earlier versions are in codebooks/. |
| settings.json | The seed, the queue's plan, the model and the rule for labels. |
| versions.json | The software. |

{coders}
{texts}

To bring the items and codings into a new study:

    intercoder import study.db items.csv
    intercoder codebook study.db codebook.yaml
    intercoder import-codings study.db codings.csv
"""
_CODERS = {
    True: "Coders' names and worker ids are replaced by numbers, and people's notes are removed.",
    False: "Coders appear under their names or worker ids.",
}
_TEXTS = {
    True: "Texts are verbatim, so a spreadsheet may take some for formulas.",
    False: "A text that starts with =, +, - or @ has an apostrophe before it, so that no spreadsheet runs it.",
}


def write_replication(
    study: Study, file: BinaryIO, options: ExportOptions, progress: Progress = quiet
) -> None:
    options = replace(options, wide=False)
    variables = tables.variables(study, options.variable)
    names = [
        "items",
        "codings",
        "history",
        "labels",
        *["predictions"] * bool(tables.predictable(study, variables)),
        *["evidence"] * any(variable.evidence for variable in variables),
        *["machines"] * bool(machines.described(study)),
    ]
    book = codebook.current(study)
    with zipfile.ZipFile(file, "w") as archive:
        add_text(
            archive,
            "README.md",
            _README.format(
                title=study.title, coders=_CODERS[options.anonymous], texts=_TEXTS[options.verbatim]
            ),
        )
        columns = {}
        for name in names:
            pieces = tables.table(study, name, options, progress)
            first = next(pieces)
            columns[f"{name}.csv"] = list(first.columns)
            add_table(archive, f"{name}.csv", chain([first], pieces), options.verbatim)
        add_table(
            archive,
            "dictionary.csv",
            dictionary(columns, len(items.columns(study)), variables),
            options.verbatim,
        )
        add_text(archive, "codebook.yaml", to_text(book))
        for number in range(1, book.version):
            add_text(archive, f"codebooks/version-{number}.yaml", to_text(codebook.version(study, number)))
        add_text(archive, "settings.json", json.dumps(_settings(study), indent=2, ensure_ascii=False))
        add_text(archive, "versions.json", json.dumps(versions(), indent=2))


def _settings(study: Study) -> dict[str, object]:
    """Only those that bear on results: others hold links and completion codes."""
    return {
        "seed": study.seed,
        "queue": asdict(study.load(CodingPlan)),
        "model": asdict(study.load(ClassifierSettings).for_publication()),
        "labels": asdict(study.load(LabelRule)),
    }
