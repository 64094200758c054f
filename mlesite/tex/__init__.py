"""LaTeX to MathML, and that MathML to expression trees. Nothing here imports SymPy."""
