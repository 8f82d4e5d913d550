"""Inviting coders."""

from intercoder.base import StudyBase, study_method


class CoderMethods(StudyBase):
    @study_method
    def invite(self, name: str, *, role: str, base_url: str = "http://localhost:8501") -> str:
        """Return a coder's personal link, which replaces their earlier one.

        `role` is "lead", "expert" or "crowd", and `base_url` is where coders reach the server.
        """
        from annotator.core import coders

        return coders.link(self._study, coders.invite(self._study, str(name), role), base_url)
