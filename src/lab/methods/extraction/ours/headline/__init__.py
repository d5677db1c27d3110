"""Stage 3: choose each page's headline, which is one of its blocks or else what its titles say.

It is chosen before the body, because it tells where the body begins.
"""
