"""Plots, graph views, tables and the report."""
