"""Fairness by play: a game on a map, played many thousand times over.

Names are loaded when first used, so that the command can read its options from here without NumPy.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
