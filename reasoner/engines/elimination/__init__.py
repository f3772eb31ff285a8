"""Exact inference over chances.

| word | meaning |
|---|---|
| circuit | the constraints and the query as gates over finite variables |
| column | a gate's exact values, one for each state |
| state | all that the variables eliminated so far can still tell the others: a partial sum, a carry |
| layer | one variable's elimination: edges from a state and a value to the next state |
| trellis | the layers in order. Each path through it is one assignment that fits the facts |
| hidden | a finite variable with no chances: it is enough that some value of it fits |
| free | a variable with too many values to try, left to the exact back end |
| given | a variable whose value comes with each row of a batch |
"""
