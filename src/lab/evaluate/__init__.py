"""Splits, metrics, intervals, paired tests and verdicts. Gives tables, never plots."""
