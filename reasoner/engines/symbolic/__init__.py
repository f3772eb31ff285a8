"""Answers that are formulas. sympy proposes each, and it is given only once `proofs` has shown it to be right."""
