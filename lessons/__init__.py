"""Propose and Suppress: object detection from scratch.

The public names are listed in `__init__.pyi`. Each loads when first used, so that importing the package is instant.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
