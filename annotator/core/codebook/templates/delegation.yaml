instructions: >-
  Each text is one provision of a law. Decide whether it hands someone a choice over policy, and
  whether it limits how such a choice is made. A duty that leaves no choice is not delegation.
  Go by the provision's own wording.
variables:
  - name: delegation
    kind: nominal
    question: Does the provision delegate authority?
    of_interest: delegates
    categories:
      - name: delegates
        definition: It lets a body decide, make rules or depart from the law's own rule.
        examples:
          - Member States may exempt vessels shorter than twelve metres.
      - name: does not delegate
        definition: It defines, prescribes or forbids, and leaves nobody a choice over policy.
        examples:
          - This Regulation applies from 1 January.
  - name: delegate
    kind: multi-label
    question: To whom?
    only_if:
      delegation: [delegates]
    categories:
      - name: member states
        definition: The states or their governments.
      - name: national authorities
        definition: A regulator or other competent authority within a state.
      - name: Commission
        definition: The Commission, also by delegated or implementing acts.
      - name: agency
        definition: An agency or other body of the Union.
  - name: constraint
    kind: nominal
    question: Does it constrain the use of delegated authority?
    of_interest: constrains
    categories:
      - name: constrains
        definition: >-
          It sets a condition on a body's choice, such as a time or spending limit, a duty to consult
          or report, a need for approval or a right of appeal.
        examples:
          - Before granting an exemption, the authority shall consult the committee.
      - name: does not constrain
        definition: It sets no such condition.
