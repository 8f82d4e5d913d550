"""How often a CSV is misread or refused, by its encoding and by the one library call that decodes it.

python -m benchmarks.decoding [--files 25]

The other libraries are compared if they are installed: pip install charset-normalizer beautifulsoup4
"""

import argparse
import io
import random
from collections.abc import Callable, Iterator
from contextlib import suppress

import chardet
import pandas as pd

from annotator.files.decoding import USUAL_ENCODINGS, encoding_of
from tests.support.datasets import read

SETS = ("tos-unfair-de", "tweets-refugees-de", "tos-unfair-en", "court-sentence-roles")
STRAY = "utf-8 and a stray byte"
# How many lines have accents, and how many plain ones come before them.
LAYOUTS = ((1, 0), (20, 0), (5, 300))


def detectors() -> dict[str, Callable[[bytes], str | None]]:
    found: dict[str, Callable[[bytes], str | None]] = {
        "Intercoder": lambda data: encoding_of(io.BytesIO(data)),
        "chardet's defaults": lambda data: chardet.detect(data)["encoding"],
    }
    with suppress(ImportError):
        from charset_normalizer import from_bytes

        usual = list(USUAL_ENCODINGS)
        found["charset-normalizer"] = lambda data: getattr(
            from_bytes(data, cp_isolation=usual).best(), "encoding", None
        )
    with suppress(ImportError):
        from bs4 import UnicodeDammit

        found["UnicodeDammit"] = lambda data: UnicodeDammit(data, user_encodings=["utf-8"]).original_encoding
    return found


def files(count: int) -> Iterator[tuple[str, str, str, bytes]]:
    """Each file's encoding, layout, text and bytes."""
    chance = random.Random(1)
    sets = [read(name)["text"].str.split().str.join(" ").tolist() for name in SETS]
    plain = [text for text in sets[SETS.index("tos-unfair-en")] if text.isascii()]
    for texts in sets:
        for encoding in ("utf-8", "cp1252", "mac-roman", STRAY):
            codec = encoding.split()[0]
            held = [
                text
                for text in texts
                if not text.isascii() and text.encode(codec, "ignore").decode(codec) == text
            ]
            for accented, before in LAYOUTS * count:
                text = "\n".join(
                    ["text", *chance.choices(plain, k=before), *chance.choices(held, k=accented), ""]
                )
                stray = b"caf\xe9\n" * (encoding == STRAY)
                yield encoding, f"{accented} after {before}", text, text.encode(codec) + stray


def outcome(text: str, data: bytes, encoding: str | None) -> str:
    try:
        return "right" if data.decode(encoding or "no encoding").startswith(text) else "misread"
    except (UnicodeError, LookupError):
        return "refused"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=25, help="For each set, encoding and layout.")
    calls = detectors()
    rows = [
        (encoding, layout, name, outcome(text, data, detect(data)))
        for encoding, layout, text, data in files(parser.parse_args().files)
        for name, detect in calls.items()
    ]
    table = pd.DataFrame(rows, columns=["encoding", "layout", "call", "outcome"])
    print(pd.crosstab([table["encoding"], table["layout"]], [table["outcome"], table["call"]]).to_string())


if __name__ == "__main__":
    main()
