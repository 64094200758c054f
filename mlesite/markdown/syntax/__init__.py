"""The ways to write a block, from several tools, as rules for the parser. They know nothing of what one means."""
