"""For each task of web mining, its companion: how its items are listed, shown and exported.

`lab.evaluate.items.base.Items` says what each method is for.
"""
