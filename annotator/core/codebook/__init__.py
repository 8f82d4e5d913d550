"""The codebook: instructions, variables and categories, with every version kept."""

from annotator.core.codebook.book import Codebook, Condition
from annotator.core.codebook.model import KINDS, Category, GivenAnswer, Label, Variable
from annotator.core.codebook.store import as_saved, categorical_variable, current, save, variable, version

__all__ = [
    "KINDS",
    "Category",
    "Codebook",
    "Condition",
    "GivenAnswer",
    "Label",
    "Variable",
    "as_saved",
    "categorical_variable",
    "current",
    "save",
    "variable",
    "version",
]
