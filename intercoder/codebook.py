"""Reading and loading the codebook."""

from intercoder.base import StudyBase


class CodebookMethods(StudyBase):
    pass
