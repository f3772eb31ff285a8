"""The planner, its back ends, and the methods that they share. Private."""
