"""The tree and its algorithms in words and diagrams, without Qt."""
