"""Training, scoring and applying the classifier."""

from intercoder.base import StudyBase


class ClassifierMethods(StudyBase):
    pass
