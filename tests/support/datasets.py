"""Where the public data sets lie."""

import os
from pathlib import Path

import pandas as pd

DATA = Path(os.environ.get("INTERCODER_DATA") or Path(__file__).resolve().parents[3] / "shared" / "data")


def read(name: str, file: str = "items.csv") -> pd.DataFrame:
    """One table of a data set, every cell a string."""
    return pd.read_csv(DATA / name / file, dtype=str, keep_default_na=False)
