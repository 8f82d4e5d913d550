"""The codebook: instructions, variables and categories, with every version kept."""

from annotator.core.codebook.model import KINDS, Category, Codebook, Label, Variable
from annotator.core.codebook.store import as_saved, current, save, variable, version

__all__ = [
    "KINDS",
    "Category",
    "Codebook",
    "Label",
    "Variable",
    "as_saved",
    "current",
    "save",
    "variable",
    "version",
]
