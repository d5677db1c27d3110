"""The catalogue, the cache, downloads, and the formats in which results are stored."""
