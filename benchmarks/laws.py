"""Article counts of published acts and bills, as they come and laid out again as plain text; then sentences."""

import re
import textwrap
import time

import pandas as pd

from annotator.laws import law_text, read_laws, split_texts
from annotator.laws.passages import STRUCK
from tests.support.datasets import DATA, read
from tests.support.sentences import share_found

LAYOUTS = {
    "a paragraph a line": str,
    "wrapped at 72": lambda text: "\n".join(textwrap.fill(line, 72) for line in text.split("\n")),
    "one line": lambda text: " ".join(text.split()),
    "one line, no curly quotes": lambda text: re.sub("[‘’“”]", "", " ".join(text.split())),
    "capitals": str.upper,
}


def main() -> None:
    results = []
    for name, count in (("eu-laws", "articles"), ("us-bills", "sections")):
        manifest = read(name, "manifest.csv")
        for file, expected in zip(manifest["file"], manifest[count].astype(int), strict=True):
            start = time.process_time()
            articles = set(read_laws([DATA / name / file], "provisions").article)
            results.append((name, "as published", len(articles) == expected, time.process_time() - start))
            expected -= sum(article.endswith(STRUCK) for article in articles)
            text = law_text(DATA / name / file)
            for layout, lay_out in LAYOUTS.items():
                table = pd.DataFrame({"text": [lay_out(text)]})
                start = time.process_time()
                found = len(set(split_texts(table, "provisions").article) - {""})
                results.append((name, layout, found == expected, time.process_time() - start))
    groups = pd.DataFrame(results, columns=["set", "layout", "right", "seconds"]).groupby(
        ["set", "layout"], sort=False
    )
    print(
        groups.agg(right=("right", "sum"), files=("right", "size"), cpu_seconds=("seconds", "sum")).round(1)
    )
    sentences, start = read("sentences-four-languages", "sentences.csv"), time.process_time()
    print(share_found(sentences).round(3).to_string(), f"\n{time.process_time() - start:.1f} CPU-seconds")


if __name__ == "__main__":
    main()
