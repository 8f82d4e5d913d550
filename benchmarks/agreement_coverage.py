"""How often the 95% interval for alpha holds the true value, beside the plain percentile bootstrap."""

import argparse
import itertools

import pandas as pd

from tests.support.alpha_coverage import DESIGNS, coverage


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=2024)
    parser.add_argument("--noise", type=float, nargs="+", default=[0.15])
    parser.add_argument("--items", type=int, nargs="+", default=[50, 200])
    parser.add_argument("--baseline", action="store_true", help="also run the percentile bootstrap")
    options = parser.parse_args()
    settings = itertools.product(DESIGNS, options.noise, options.items, [2, 3, 10])
    table = pd.DataFrame(
        [coverage(*setting, options.runs, options.seed, options.baseline) for setting in settings]
    )
    print(table.dropna(axis=1, how="all").round(3).to_string(index=False))
    print(f"coverage: worst {table['coverage'].min():.3f}, mean {table['coverage'].mean():.3f}")


if __name__ == "__main__":
    main()
