instructions: >-
  Decide which feeling or judgement the text conveys as a whole, as an ordinary reader would take it.
  Read irony for what it means. Bad news that is reported without judgement is neutral.
variables:
  - name: tone
    kind: ordinal
    question: What is the tone of the text?
    of_interest: negative
    categories:
      - name: negative
        definition: It mainly criticises, blames, or shows anger, fear or sadness.
        examples:
          - Another week, another broken promise.
      - name: neutral
        definition: It conveys no feeling or judgement, or good and bad in equal measure.
        examples:
          - The office opens at nine.
      - name: positive
        definition: It mainly praises, thanks, or shows hope, joy or pride.
        examples:
          - What a wonderful turnout tonight. Thank you all!
