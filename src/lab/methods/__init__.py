"""The methods, one module or small package each. No I/O and no printing."""
