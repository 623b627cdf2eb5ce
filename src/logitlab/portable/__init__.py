"""All that reads, runs and judges an answer, whichever way it is checked.

A handout carries this package unchanged, and a declared environment runs it. So it needs only NumPy and Python 3.10,
and imports itself relatively.
"""
