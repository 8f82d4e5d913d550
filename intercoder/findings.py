"""Shares, ratios, topics and the report."""

from intercoder.base import StudyBase


class FindingsMethods(StudyBase):
    pass
