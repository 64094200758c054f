"""A static site generator for maths lessons that proves the formulas it prints."""
