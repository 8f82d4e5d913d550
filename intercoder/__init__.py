"""Intercoder from Python."""
