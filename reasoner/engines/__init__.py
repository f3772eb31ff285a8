"""The methods behind `solve`, one to a file. Private."""
