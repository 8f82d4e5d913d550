"""From a study to files: its tables, data for training, and a replication package."""
