"""Giving the notebooks to a class: copies in either language, JupyterLab, and an offline kit."""
