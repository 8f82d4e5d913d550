"""Importing and browsing the texts."""
