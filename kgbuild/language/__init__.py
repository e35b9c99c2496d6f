"""Words, and the closed word classes of each language."""
