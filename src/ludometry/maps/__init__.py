"""Board-game maps as graphs: what is central, what blocks, what is broken, what is fair.

Names are loaded when first used, so that one question does not wait for the libraries of all.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
