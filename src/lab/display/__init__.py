"""Showing results to people: tables, plots, graph views, demonstrations, exports and the report."""
