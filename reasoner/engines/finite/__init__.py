"""Constraints over finitely many values, and the choice of a solver for them.

| solver | takes |
|---|---|
| propagation | all-different puzzles, as long as there are few dead ends |
| z3 | what is small, or is all clauses; everything, where CP-SAT is not installed |
| CP-SAT | arithmetic, global constraints and objectives; clauses at which z3 proves slow |
| elimination | counts, and objectives under a few constraints, as long as there are few states |
"""
