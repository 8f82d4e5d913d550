"""Intercoder from Python: `create` or `open` a study, then call its methods.

with intercoder.create("study.db") as study:
    study.add_items(texts)
    study.add_codings(codings, random_sample=True)
    study.reliability()
"""

from intercoder import shadowing

shadowing.refuse_shadowed_packages()

from annotator.common.errors import UserError  # noqa: E402
from intercoder.classifier import simulate  # noqa: E402
from intercoder.study import Study, create, open  # noqa: E402

__all__ = ["Study", "UserError", "create", "open", "simulate"]
