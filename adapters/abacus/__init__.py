"""The abacus scene: sorobans and suanpans, alone or as options."""

__all__: list[str] = []
