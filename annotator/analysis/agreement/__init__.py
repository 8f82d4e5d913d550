"""Reliability of a study's codings, and its experts against its crowd."""
