"""The one reading layer for users' own files, as they were really saved."""
