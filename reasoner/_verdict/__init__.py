"""From what the back ends find to a verdict: one rule for each query's status, and the evidence of all the parts."""
