"""A fault in how mlesite was called, as opposed to a problem in the content."""


class UsageError(Exception):
    """Its message says what to do instead."""
