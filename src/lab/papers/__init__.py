"""Each paper's own analyses: the tables of its experiment that are more than one comparison."""
