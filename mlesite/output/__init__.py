"""Lessons and results to the files of the site."""
