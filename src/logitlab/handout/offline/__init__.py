"""What runs on a student's machine. The handout carries a copy, so it needs only NumPy and Python 3.10."""
