"""Markdown to Lesson: located formulas, their scopes, and blocks."""
