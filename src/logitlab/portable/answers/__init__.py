"""Which code is a student's answer to each exercise, what it builds on, and what to say about that."""
