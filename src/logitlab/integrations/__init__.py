"""Other tools: the grade sheets of Canvas and Moodle, nbgrader, Gradescope and pytest."""
