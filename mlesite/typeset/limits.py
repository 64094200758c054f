"""How large a formula may be. Past these it is refused before any work is done on it."""

MAX_LENGTH = 2000  # characters of LaTeX
MAX_DEPTH = 30  # brackets, braces and scripts inside one another
