"""Final marks into the grade sheet of a learning platform."""
