"""Gradescope: `building` makes the autograder's zip, and `running` is what its container runs."""
