"""Auto-graded exercises that name the misconception behind a wrong answer."""
