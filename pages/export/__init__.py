"""Data, the report and backups."""
