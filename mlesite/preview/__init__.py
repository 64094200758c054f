"""What is behind mlesite serve. None of it reaches a built site."""
