"""The one role that is not a person's."""

MODEL = "model"
IS_PERSON = f"role != '{MODEL}'"  # a condition on a row of `coders`
