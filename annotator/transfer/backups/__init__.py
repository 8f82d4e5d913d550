"""Copies of a study: automatic backups, named snapshots, and restoring from them."""
