"""A loader gets the data set's files, as a dict from name to bytes, and gives a DataFrame."""

import pandas as pd


def reviews(files, dataset):
    (content,) = files.values()
    rows = [line.split("\t") for line in content.decode("utf-8-sig").splitlines() if line]
    return pd.DataFrame(rows, columns=["mood", "text"])
