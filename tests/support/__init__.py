"""Helpers that several test files use. Shared fixtures are in `conftest.py`."""
