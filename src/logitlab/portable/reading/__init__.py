"""Files to statements: the one parser."""
