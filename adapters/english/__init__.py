"""English questions: what every scene shares."""
