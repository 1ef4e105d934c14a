"""The sweep engine: run pipelines over simulated tables, keep the scores, and summarise them."""

import lazy_loader

# Loaded on first use, so that checking a parameter file does not pay for Parquet and the executors.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
