"""Paid crowd workers: jobs, sign-up, test questions, payment and erasure."""
