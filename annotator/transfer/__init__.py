"""Data on its way in and out: imports, exports, backups and predictions for new files."""
