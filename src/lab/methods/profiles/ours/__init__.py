"""Our profile extractor. `ranker` is the method, and `learning` fits its weights.

`subject` finds whom a page is about, and `details` the candidates for each of their fields.
"""
