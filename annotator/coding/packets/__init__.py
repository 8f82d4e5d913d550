"""Coding with no server: a coder gets one HTML file, and sends back a small file of answers."""
