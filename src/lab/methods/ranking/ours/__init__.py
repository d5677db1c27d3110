"""Our way to rank a user's table of threads, whatever columns it lacks."""
