"""Normalising, segmenting and counting. The only caller of jieba and rjieba."""
