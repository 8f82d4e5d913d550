"""What is known about every item of a corpus, for one variable."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from learner.estimates.groups import Groups
from learner.intervals import Floats


@dataclass(frozen=True)
class Evidence:
    """One row an item and, in the tables, one column a category.

    labels: True where the item's label names the category; all False where it has no label.
    labelled: whether it has a label, however it came to be coded.
    sampled: whether it belongs to the random sample, labelled or not.
    inclusion: its chance of being in that sample; 0 where no draw could have reached it.
    probabilities: from models that never saw its label; all 0 where there is no model.
    exclusive: whether an item is in one category at most.
    early: whether it was coded for another reason before it was drawn, and does not count as random yet.
    """

    labels: NDArray[np.bool_]
    labelled: NDArray[np.bool_]
    sampled: NDArray[np.bool_]
    inclusion: Floats
    probabilities: Floats
    exclusive: bool = False
    early: NDArray[np.bool_] | np.bool_ = np.False_

    @property
    def answered(self) -> NDArray[np.bool_]:
        """The sampled items whose labels count as random ones."""
        return self.sampled & self.labelled & ~self.early

    def without_model(self) -> "Evidence":
        return replace(self, probabilities=np.zeros(self.labels.shape))

    def weights(self, groups: Groups) -> Floats:
        """1/π for each answered item, raised to stand in for open ones of the same group and π.

        Otherwise a stratum whose new draw is still being coded would count for too little.
        """
        chance = self.inclusion[self.sampled]
        chances, level = np.unique(chance, return_inverse=True)
        _, cell = np.unique(groups.codes[self.sampled] * len(chances) + level, return_inverse=True)
        done = self.answered[self.sampled]
        return np.bincount(cell)[cell[done]] / np.bincount(cell[done])[cell[done]] / chance[done]
