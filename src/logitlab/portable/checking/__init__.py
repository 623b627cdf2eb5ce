"""Values to verdicts."""
