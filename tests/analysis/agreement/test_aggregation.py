import numpy as np
import pandas as pd
import pytest

from learner.aggregation.dawid_skene import dawid_skene, fit
from learner.aggregation.majority import leaders, majority

# Dawid and Skene (1979), Applied Statistics 28, 20-28, as transcribed in github.com/dallascard/dawid_skene:
# 45 patients, one character each. The first observer rated every patient three times.
ANAESTHETISTS = [
    (1, "131222132242121111222222112111131224223111212"),
    (1, "131222232342122111222222113111131223233112322"),
    (1, "132222232242121111222221112112131223123111212"),
    (2, "142333232243131211212232112111131234233112212"),
    (3, "131123142243121111232222112111121223224111212"),
    (4, "132222132244111111222222112112131234333111212"),
    (5, "142122133343121111122122112111131223232111212"),
]
LABELS_BY_CROWD_KIT = "142222132243121111222222112111131224233111212"


def table(lines):
    rows = [(item, coder, label) for coder, line in lines for item, label in enumerate(line) if label != "."]
    return pd.DataFrame(rows, columns=["item", "coder", "label"])


def test_the_published_case():
    found = fit(table(ANAESTHETISTS), shrinkage=0)
    first = [[0.89, 0.11, 0, 0], [0.07, 0.88, 0.05, 0], [0, 0.34, 0.66, 0], [0, 0, 0.56, 0.44]]
    assert found.priors.tolist() == pytest.approx([0.40, 0.42, 0.11, 0.07], abs=0.01)
    assert found.errors.loc[1].to_numpy() == pytest.approx(np.array(first), abs=0.01)
    assert "".join(found.posteriors.idxmax(axis=1)) == LABELS_BY_CROWD_KIT


def test_the_default_shrinkage_keeps_the_published_labels_and_shares():
    posteriors = dawid_skene(table(ANAESTHETISTS))
    assert "".join(posteriors.idxmax(axis=1)) == LABELS_BY_CROWD_KIT
    assert posteriors.mean().tolist() == pytest.approx([0.40, 0.42, 0.11, 0.07], abs=0.01)


def test_posteriors_equal_those_recorded_from_crowd_kit():
    lines = enumerate(["aab.cbca.bca", "abbacb.acb.a", ".abacccabbcb", "bab.cbaa.cca"])
    recorded = np.eye(3)[[0, 0, 1, 0, 2, 1, 2, 0, 2, 1, 2, 0]]  # crowd-kit 1.4.2 after three rounds
    recorded[0], recorded[8] = [0.999986, 0.000014, 0], [0, 0.229494, 0.770506]
    found = fit(table(lines), shrinkage=0, rounds=3, tolerance=0).posteriors
    assert found.to_numpy() == pytest.approx(recorded, abs=2e-6)


def test_careful_coders_outweigh_a_careless_majority():
    rng = np.random.default_rng(0)
    truth = rng.choice(list("abc"), 400)
    answers = [
        np.where(rng.random(400) < care, truth, rng.choice(list("abc"), 400))
        for care in (0.9, 0.9, 0.1, 0.1, 0.1)
    ]
    codings = table(enumerate(answers))
    weighed, counted = ((pool(codings).idxmax(axis=1) == truth).mean() for pool in (dawid_skene, majority))
    assert weighed > counted + 0.05


def test_an_only_coding_is_never_overruled():
    codings = table([("busy", "aaaaaaaab."), ("brief", ".........b")])
    assert "".join(dawid_skene(codings).idxmax(axis=1)) == "aaaaaaaabb"


@pytest.mark.parametrize("pool", [majority, dawid_skene])
def test_ties_stay_ties_and_no_codings_give_no_rows(pool):
    shares = pool(table([("x", "abab"), ("y", "abba")]))
    assert leaders(shares.to_numpy()).sum(axis=1).tolist() == [1, 1, 2, 2]
    assert pool(table([])).empty
