"""The figures, and the layout that they share."""
