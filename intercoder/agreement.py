"""How far the coders agree."""

from intercoder.base import StudyBase


class AgreementMethods(StudyBase):
    pass
