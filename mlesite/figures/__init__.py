"""Models to curves and readouts. All of the matplotlib is here."""
