"""Laws, speeches and other documents, whole or cut into smaller items. Needs no study."""

from annotator.laws.formats import is_law
from annotator.laws.items import COLUMNS, SPLITS, citation, without_unused_columns
from annotator.laws.passages import PARTS
from annotator.laws.reading import law_text, read_laws, split_texts
from annotator.laws.sources import EXTENSIONS

__all__ = [
    "COLUMNS",
    "EXTENSIONS",
    "PARTS",
    "SPLITS",
    "citation",
    "is_law",
    "law_text",
    "read_laws",
    "split_texts",
    "without_unused_columns",
]
