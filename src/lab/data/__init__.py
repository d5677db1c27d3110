"""The catalogue, the cache, loaders and stored formats."""
