"""The ground floor: errors, the time limit, compiled kernels and lazy imports."""
