"""What a notebook calls to show things: its opening, prose, tables and charts."""

import lazy_loader

# Loaded on first use, so that the command line does not pay for Altair.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
