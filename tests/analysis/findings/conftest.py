import pandas as pd
import pytest

from annotator.core import codebook, items, sample
from annotator.core.codebook import Category, Codebook, Variable
from annotator.core.study import Study
from tests.support.acting import imported

PHRASES = {"may": "states may permit or waive the rule", "must": "firms shall report and keep records"}


def provisions(numbers, law=lambda n: f"law {n % 6}"):
    """Made-up provisions with their true label; later laws hold more of the kind `may`."""
    kinds = ["may" if n // 6 % 10 <= n % 6 else "must" for n in numbers]
    rows = [
        {
            "id": f"p{n}",
            "text": f"Under point {n}, {PHRASES[kind]}.",
            "law": law(n),
            "date": f"2020-{n % 12 + 1:02}-15",
        }
        for n, kind in zip(numbers, kinds, strict=True)
    ]
    return pd.DataFrame(rows).assign(truth=kinds)


class Statutes:
    """A study of made-up provisions, which can code itself rightly."""

    def __init__(self, path, table, variables=None):
        self.study, self.path = Study.create(path), path
        items.add_items(self.study, table, "test")
        kind = Variable("kind", categories=(Category("may"), Category("must")))
        codebook.save(self.study, Codebook("", variables or (kind,)))

    @property
    def variable(self):
        return codebook.variable(self.study)

    def add(self, numbers, **options):
        items.add_items(self.study, provisions(numbers, **options), "later")

    def code(self, chosen=None):
        """These items, or else the random sample."""
        table = items.table(self.study, sample.members(self.study) if chosen is None else chosen)
        imported(self.study, [(row.id, "Ann", "expert", row.truth) for row in table.itertuples()])
        return self

    def sampled(self, size):
        sample.draw(self.study, size)
        return self.code()


@pytest.fixture
def statutes(tmp_path):
    def make(count=360, variables=None, **options):
        return Statutes(tmp_path / "laws.db", provisions(range(count), **options), variables)

    return make
