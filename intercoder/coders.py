"""Inviting coders."""

from intercoder.base import StudyBase


class CoderMethods(StudyBase):
    pass
