"""What a results folder holds: the earned marks, the people, the instructor's decisions and the history."""
