"""Importing texts and codings, and exporting tables."""

from intercoder.base import StudyBase


class TextMethods(StudyBase):
    pass
