instructions: >-
  Each text is a post by a public agency. Decide which side of its reputation the agency is putting
  forward. Go by what the post says, not by what you know of the agency. If two sides appear, choose
  the one that the post leads with. The four sides follow Carpenter and Krause (2012).
variables:
  - name: reputation
    kind: nominal
    question: Which side of its reputation does the agency show?
    of_interest: moral
    categories:
      - name: performative
        definition: The agency gets its job done. It reports results, speed or work delivered.
        examples:
          - We cleared the permit backlog two months early.
      - name: moral
        definition: The agency cares. It protects people, shows compassion or stands for honesty and fairness.
        examples:
          - No family should face a flood alone. We are here for as long as you need us.
      - name: procedural
        definition: The agency follows the rules. It points to due process, consultation or its legal basis.
        examples:
          - The comment period on the draft rule is open until 30 June.
      - name: technical
        definition: The agency knows its field. It shows research, data, methods or specialist skill.
        examples:
          - Our new sensor network measures river levels to the centimetre.
      - name: none
        definition: None of the four, as in greetings, opening hours and small talk.
        examples:
          - Happy Friday, everyone!
