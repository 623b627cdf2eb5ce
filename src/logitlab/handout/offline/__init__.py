"""What runs on a student's machine. It, and all that it imports, must need only NumPy and Python 3.10."""
