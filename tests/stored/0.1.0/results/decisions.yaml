no submission: zero
overrides:
  - student: bo
    exercise: square
    score: 1.5
    reason: Appeal
