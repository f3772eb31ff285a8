"""Makes the bundled reader: `python -m reasoner.perception.text._training --help`. Needs the torch extra."""
