"""The loaders, each of which turns the files of a data set into a DataFrame.

A data set's entry in datasets/catalogue names its loader, as in `loader = "bodies.wcxb"`. That is
called with the files' contents by path, and with the entry. The entry's `sample` names a function
without parameters, which makes a small table of the same columns from the bundled sample.
"""
