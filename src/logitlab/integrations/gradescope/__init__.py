"""Gradescope: `building` makes the autograder's zip, and `preparing` and `running` are what its container runs."""
