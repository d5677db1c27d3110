"""A loader turns the files of a data set into a DataFrame; the catalogue names it."""
