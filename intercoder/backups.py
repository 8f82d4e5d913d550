"""Copying a study, and going back to a copy."""

from intercoder.base import StudyBase


class BackupMethods(StudyBase):
    pass
