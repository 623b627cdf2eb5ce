"""Values to verdicts.

This package needs only NumPy and imports itself relatively, because the handout carries a copy of it.
"""
