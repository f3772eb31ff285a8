"""The coordinate plane: points, lines, shapes and the graphs of functions."""
