"""The side that marks: it drives a student's processes within their limits, and weighs the readings of an answer."""
