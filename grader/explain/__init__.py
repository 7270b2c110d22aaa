"""Private. Puts failures into words, and names their causes. It never changes a mark."""
