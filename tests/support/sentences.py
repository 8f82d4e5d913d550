"""Joining a treebank's sentences into documents, and cutting them again."""

from collections import Counter

import pandas as pd

from annotator.laws import split_texts


def share_found(table):
    """By language, the share of the table's sentences that come back character for character."""
    shares = {}
    for language, rows in table.groupby("language"):
        space = "" if language == "zh" else " "
        documents = rows.groupby("document")["sentence"].agg(space.join).reset_index()
        cut = split_texts(documents, "sentences", text="sentence", id="document")
        wanted = Counter(zip(rows["document"], rows["sentence"], strict=True))
        shares[language] = (wanted & Counter(zip(cut["document"], cut["text"], strict=True))).total() / len(
            rows
        )
    return pd.Series(shares)
