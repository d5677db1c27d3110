"""Running notebooks: parameters, papermill, run folders and checks."""
