"""The outside world to facts and back."""
