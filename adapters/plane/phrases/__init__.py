"""The phrases of the plane, a table to a subject."""
