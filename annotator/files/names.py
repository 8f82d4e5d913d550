"""Column names: how they are compared, and what people usually call the columns that matter."""

import re
from collections.abc import Iterable, Sequence

from annotator.common.errors import UserError


def _usual(*lines: str) -> tuple[str, ...]:
    return tuple(" ".join(lines).split())


# Each in order of preference, spelled as `key` spells them.
TEXT = _usual(
    "text fulltext tweet tweettext content sentence body paragraph provision message post statement speech",
    "comment review response abstract texte texto testo tekst teksti metin текст 文本 テキスト 本文",
)
ID = _usual(
    "id itemid idstr tweetid statusid textid docid sentenceid postid unitid hitid responseid uid uuid"
)
CODED_ITEM = _usual(
    "itemid",
    *ID,
    "item unit task taskid case caseid subject articleid documentid instanceid commentid",
)
CODER = _usual(
    "coder coderid codername annotator annotatorid rater raterid worker workerid judge observer labeler labeller",
    "codedby kodierer kodiererin codierer codiererin bewerter codeur codeuse annotateur évaluateur codificador",
    "codificadora anotador evaluador avaliador codificatore annotatore valutatore beoordelaar koder kodare bedömare",
    "koodaaja kodér kódoló kodlayıcı κωδικοποιητής кодировщик разметчик 编码员 编码者 标注员 コーダー 評定者 코더",
)
LABEL = _usual(
    "label labels code coding category class answer rating annotation value",
    "kategorie catégorie categoría categoria categorie etiqueta étiquette 标签",
)


def key(name: str) -> str:
    """A name without its case, padding and punctuation."""
    return re.sub(r"[\W_]+", "", name).casefold()


def find(columns: Iterable[str], usual: Sequence[str]) -> str | None:
    """The column that bears the earliest of the usual names."""
    columns = list(columns)
    for name in usual:
        if matches := [column for column in columns if key(column) == name]:
            return name if name in matches else matches[0]
    return None


def named(columns: Iterable[str], name: str, file: str) -> str:
    """The column that a user means by `name`."""
    columns = list(columns)
    column = name if name in columns else find(columns, [key(name)])
    if column is None:
        raise UserError(f"{file} has no column “{name}”; choose one of {listed(columns)}.")
    return column


def listed(names: Sequence[str], most: int = 20) -> str:
    return ", ".join(names[:most]) + (", …" if len(names) > most else "")


def distinct(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """The names, with _2, _3… on any that repeats an earlier or a taken one in any case."""
    seen = {name.casefold() for name in taken}
    result = []
    for name in names:
        candidate, number = name, 1
        while candidate.casefold() in seen:
            number += 1
            candidate = f"{name}_{number}"
        seen.add(candidate.casefold())
        result.append(candidate)
    return result


def tidy(header: Iterable[str]) -> list[str]:
    """A file's header as usable names: unpadded, none blank, none twice."""
    return distinct(
        " ".join(name.strip("\ufeff").split()) or f"column {place}" for place, name in enumerate(header, 1)
    )
