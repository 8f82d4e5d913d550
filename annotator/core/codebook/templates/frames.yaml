instructions: >-
  A frame is the angle from which a text presents its subject. Choose every frame that the text
  develops, and none if it only states facts. A single word is not enough. The five frames follow
  Semetko and Valkenburg (2000).
variables:
  - name: frames
    kind: multi-label
    question: From which angles does the text present its subject?
    categories:
      - name: conflict
        definition: It stresses that people, groups or countries disagree, or who wins and who loses.
        examples:
          - The coalition partners traded accusations late into the night.
      - name: human interest
        definition: It tells the story through one person's experience or feelings.
        examples:
          - Maria has not slept properly since the letter came.
      - name: economic consequences
        definition: It stresses what will be gained or lost in money, jobs or trade.
        examples:
          - The closure will cost the region 400 jobs.
      - name: morality
        definition: It appeals to right and wrong, to religion, or to how people ought to behave.
        examples:
          - A decent country does not turn children away.
      - name: responsibility
        definition: It says who caused the problem or who must solve it.
        examples:
          - The ministry ignored three warnings.
