instructions: >-
  Decide where the author stands on the target of this study. (Name the target here.) Judge the
  position, not the mood: an angry text can be in favour. A view that the author only quotes or
  reports is not the author's own.
variables:
  - name: stance
    question: Where does the author stand on the target?
    of_interest: in favour
    categories:
      - name: in favour
        definition: The author supports the target, defends it, or attacks those who oppose it.
        examples:
          - About time they passed it. We have waited ten years.
      - name: against
        definition: The author opposes the target, warns of it, or sides with those who oppose it.
        examples:
          - This plan will cost jobs and must be stopped.
      - name: neither
        definition: The text takes no side, weighs both sides equally, or is about something else.
        examples:
          - The vote is expected on Thursday.
