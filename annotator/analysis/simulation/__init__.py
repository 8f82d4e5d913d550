"""Replaying labelled texts to see how many labels a learner needs."""
