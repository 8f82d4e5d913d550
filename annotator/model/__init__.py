"""The study's classifier: choosing it, training it and scoring it."""
