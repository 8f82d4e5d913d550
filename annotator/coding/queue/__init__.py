"""The queue: who codes what, leases, and answers as they come in."""
