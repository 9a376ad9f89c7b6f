"""Text that is safe to print."""

import re


def printable(text: str) -> str:
    """Without control characters, which a terminal would obey, and halves of characters, which cannot be saved."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "?", text)
