"""Getting answers: the queue, crowd jobs, adjudication and browsing what was coded."""
