"""Errors in notes that have no marks: a policy that says what to ask the checker, and which answers to report."""
