"""Expression trees to verdicts. All of the SymPy is here, and nothing about coins or HTML."""
