"""The tests. Benchmarks share their harness, in `support`."""
