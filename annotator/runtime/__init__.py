"""Work beside the pages: background jobs, the learner's process and the writer of answers."""
