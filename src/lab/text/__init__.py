"""Chinese text: decoding, normalising, segmenting, counting and turning it into vectors.

No other package calls jieba, rjieba or PyTorch.
"""
