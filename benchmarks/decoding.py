"""How often a CSV in an old encoding, or in UTF-8 with one stray byte, is misread or refused.

python -m benchmarks.decoding
"""

import random

import pandas as pd

from annotator.common.errors import UserError
from annotator.files.decoding import decode
from tests.support.datasets import read

FILES = 100
SETS = ("tos-unfair-de", "tweets-refugees-de", "tos-unfair-en", "court-sentence-roles")
STRAY = "utf-8 and a stray byte"


def outcome(lines: list[str], encoding: str, chance: random.Random) -> str:
    rows = [line.encode("utf-8" if encoding == STRAY else encoding) for line in lines]
    if encoding == STRAY:
        rows.insert(chance.randrange(len(rows) + 1), b"caf\xe9")
    try:
        text = decode(b"\n".join([b"text", *rows]), "in.csv")
    except UserError:
        return "refused"
    return "right" if all(line in text for line in lines) else "misread"


def main() -> None:
    chance, results = random.Random(1), []
    for name in SETS:
        texts = read(name)["text"].str.split().str.join(" ").tolist()
        for encoding in ("cp1252", "mac-roman", STRAY):
            codec = "utf-8" if encoding == STRAY else encoding
            held = [text for text in texts if text.encode(codec, "ignore").decode(codec) == text]
            accented = [text for text in held if not text.isascii()]
            for count in (1, 3, 20, 1000) if accented else ():
                for _ in range(FILES):
                    results.append(
                        (name, encoding, count, outcome(chance.choices(accented, k=count), encoding, chance))
                    )
    table = pd.DataFrame(results, columns=["set", "encoding", "accented lines", "outcome"])
    print(pd.crosstab([table["encoding"], table["accented lines"]], table["outcome"]).to_string())
    print(pd.crosstab(table["set"], table["outcome"]).to_string())


if __name__ == "__main__":
    main()
