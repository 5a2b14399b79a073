"""Fair targets for Assassins, and a game that runs itself. The circulant score is Drew Fisher's.

Names are loaded when first used, so that recording a kill does not wait for NumPy.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
