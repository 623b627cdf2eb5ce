"""Keep a student's text harmless."""


def printable(text: str, limit: int | None = None) -> str:
    """Return one line of text in which nothing can steer a terminal."""
    if limit is not None and len(text) > limit:
        text = text[:limit] + "..."
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
