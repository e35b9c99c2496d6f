"""The rules added, removed and changed between two graphs."""
