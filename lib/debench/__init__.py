"""A reproducible, teachable benchmark of RNA-seq differential expression methods."""

import lazy_loader

# The names in __init__.pyi load on first use, so that `import debench` does not pay for pandas and numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
