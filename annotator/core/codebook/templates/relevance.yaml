instructions: >-
  First decide whether the text is about the subject of this study. (Describe the subject here.)
  A search word alone does not make a text relevant. Only relevant texts get the second question.
variables:
  - name: relevance
    question: Is the text about the subject?
    of_interest: relevant
    categories:
      - name: relevant
        definition: The subject is what the text, or a substantial part of it, is about.
      - name: not relevant
        definition: The subject is absent, is mentioned only in passing, or the search word means something else here.
  - name: portrayal
    kind: ordinal
    question: How does the text portray the subject?
    only_if:
      relevance: [relevant]
    categories:
      - name: unfavourably
        definition: It mainly shows the subject as a problem, a threat or a failure.
      - name: neutrally
        definition: It makes no judgement, or shows good and bad in equal measure.
      - name: favourably
        definition: It mainly shows the subject as a benefit, an opportunity or a success.
