"""Our assignments in a real nbgrader course.

`adding` puts one there: its `source` notebook, its `record`, and a line of config that installs the `hooks`.
These hand its submissions to `autograde`, which saves their `scores` and writes each a `marked` notebook.
"""
