"""The checker's stages in order: read, prove, ask for a second opinion, and word."""
