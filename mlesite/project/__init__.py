"""A project's folder: its files, its settings, its lessons, and what holds for the site as a whole."""
