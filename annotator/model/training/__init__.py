"""Fitting the classifier to a study's labels, for the ranking and for predictions."""
