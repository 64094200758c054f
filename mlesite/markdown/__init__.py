"""Markdown to a Lesson: its formulas with their places and premises, and its blocks."""
