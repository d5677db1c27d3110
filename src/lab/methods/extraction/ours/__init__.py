"""Our extractor. It runs through `blocks`, `features`, `model`, `body` and `view`.

Its words and thresholds are in `cues`. Its learner is in `learning`, which nothing else here
imports, because scikit-learn is slow to load.
"""
