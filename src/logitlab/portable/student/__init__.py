"""The public checks, on a student's own machine: in a notebook, by `python check.py`, and by pytest."""
