"""Seeded random claims, each with its truth worked out by code that shares nothing with the checker."""
