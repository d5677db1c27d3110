"""The methods at work on users' files. Each command has a Python function of its name."""
