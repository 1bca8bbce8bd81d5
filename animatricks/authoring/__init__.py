"""Making entries for a library out of what people have, and showing how a model is understood."""

import lazy_loader

# The public names are in __init__.pyi. Each is imported when first used, so that a search starts at once.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
