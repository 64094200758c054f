"""How mlesite touches files, whatever they are for."""
