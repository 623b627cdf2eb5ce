"""All that test modules share."""
