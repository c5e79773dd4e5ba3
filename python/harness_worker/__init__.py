"""Serves a backend written in Python. The timing and the checks are those of the C worker."""
