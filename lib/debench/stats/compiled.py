"""The decorators for compiled kernels, and elementary functions that vectorise inside them.

A call to the C library's `log` stops the compiler from vectorising a loop. These versions are plain arithmetic
without branches, so a loop over genes handles four or eight genes at once. They expect finite arguments.
"""

import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.extending import intrinsic

from debench.settings import private_folder

# Genes that a kernel works on at a time: its scratch rows then stay in the fastest cache.
BLOCK = 256

# numba notices a change only in a kernel's own file. Kernels call into no other file but this one,
# so its checksum goes into the name that each is cached under.
_CHECKSUM = zlib.crc32(Path(__file__).read_bytes())


class _KernelCache(FunctionCache):
    """numba's cache, made to survive a read-only install and home, a damaged file and a full disk."""

    def __init__(self, function: Callable[..., Any]) -> None:
        try:
            super().__init__(function)
        except RuntimeError:  # numba found no folder that it can write to
            numba.config.CACHE_DIR = str(private_folder() / "kernels")  # type: ignore[attr-defined]
            super().__init__(function)

    def load_overload(self, *arguments: Any) -> Any:
        try:
            return super().load_overload(*arguments)
        except Exception:  # unpickling a damaged file can raise anything
            return self.flush()

    def save_overload(self, *arguments: Any) -> None:
        with suppress(OSError):
            super().save_overload(*arguments)


def _compiler(*, cache: bool = False, **options: Any) -> Callable[[Callable[..., Any]], Any]:
    options["no_cfunc_wrapper"] = True  # nothing calls a kernel from C, and each wrapper takes time to compile

    def compile_lazily(function: Callable[..., Any]) -> Any:
        function.__qualname__ += f"_{_CHECKSUM:x}"
        compiled: Any = numba.njit(error_model="numpy", **options)(function)
        if cache:
            compiled._cache = _KernelCache(function)
        return compiled

    return compile_lazily


kernel = _compiler(cache=True, fastmath={"contract"})
summing_kernel = _compiler(cache=True, fastmath={"contract", "reassoc", "nsz"})  # may reorder sums, to vectorise them
inlined = _compiler(forceinline=True, fastmath={"contract"})


def _reinterpret(source: Any, target: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.bitcast(arguments[0], context.get_value_type(target))

    return intrinsic(lambda typing_context, value: (target(source), generate))


_bits_of = _reinterpret(numba.float64, numba.int64)
_float_of = _reinterpret(numba.int64, numba.float64)
_BITS_OF_ROOT_HALF = 0x3FE6A09E667F3BCD
_LOG_2 = float(np.log(2))


@inlined
def _artanh_twice(s: float) -> float:
    """log((1 + s) / (1 - s)), for s within ±0.2."""
    z = s * s
    z2 = z * z
    low = (2.0 + z * (2 / 3)) + z2 * (2 / 5 + z * (2 / 7))
    high = (2 / 9 + z * (2 / 11)) + z2 * ((2 / 13 + z * (2 / 15)) + z2 * (2 / 17))
    return s * (low + z2 * z2 * high)


@inlined
def _log(x: float, x_less_one: float) -> float:
    """With x = m 2^e and m near 1, log m = 2 artanh((m - 1) / (m + 1)), whose series falls fast."""
    exponent = (_bits_of(x) - _BITS_OF_ROOT_HALF) >> 52
    mantissa = _float_of(_bits_of(x) - (exponent << 52))
    s = (x_less_one if exponent == 0 else mantissa - 1.0) / (mantissa + 1.0)
    return _artanh_twice(s) + _LOG_2 * np.float64(np.int32(exponent))


@inlined
def log_ratio(above: float, below: float, difference: float) -> float:
    """log(above / below) of positive numbers, in one division. Their `difference` keeps a small result precise."""
    exponent = (_bits_of(above) - _bits_of(below) + (1 << 51)) >> 52
    scaled = _float_of(_bits_of(above) - (exponent << 52))
    s = (difference if exponent == 0 else scaled - below) / (scaled + below)
    return _artanh_twice(s) + _LOG_2 * np.float64(np.int32(exponent))


@inlined
def log(x: float) -> float:
    """Natural logarithm. log(0) is -709, so that 0 log 0 is 0."""
    return _log(x, x - 1.0)


@inlined
def log1p(x: float) -> float:
    return _log(1.0 + x, x)


@inlined
def exp(x: float) -> float:
    """Exponential of x, held to ±700."""
    x = min(max(x, -700.0), 700.0)
    halvings = np.floor(x * (1 / _LOG_2) + 0.5)
    r = x - halvings * _LOG_2
    high = 1 / 720 + r * (1 / 5040 + r * (1 / 40320 + r * (1 / 362880 + r * (1 / 3628800 + r * (1 / 39916800)))))
    series = 1.0 + r * (1.0 + r * (1 / 2 + r * (1 / 6 + r * (1 / 24 + r * (1 / 120 + r * high)))))
    return _float_of(_bits_of(series) + (np.int64(np.int32(halvings)) << 52))


@inlined
def stirling_remainder(inverse: float) -> float:
    """What log Γ(x) exceeds Stirling's formula by, given 1/x. Good to 1e-10 from x = 6."""
    square = inverse * inverse
    return inverse * (1 / 12 - square * (1 / 360 - square * (1 / 1260 - square * (1 / 1680))))


@inlined
def _six_factors(first: float, step: float) -> float:
    """first (first + step) ... (first + 5 step), with the factors paired from the outside in."""
    outer, square = first * (first + 5.0 * step), step * step
    return outer * (outer + 4.0 * square) * (outer + 6.0 * square)


@inlined
def log_gamma(x: float) -> float:
    shifted = x + 6.0
    stirling = (shifted - 0.5) * log(shifted) - shifted + 0.9189385332046728
    return stirling + stirling_remainder(1.0 / shifted) - log(_six_factors(x, 1.0))


@inlined
def log_rising(count: float, step: float) -> float:
    """log of 1 (1 + step) (1 + 2 step) ... to `count` factors; `count` need not be whole.

    This is log Γ(count + 1/step) - log Γ(1/step) + count log(step), the part of the negative binomial likelihood that
    holds gamma functions. Written this way it keeps its precision as the dispersion `step` goes to zero.
    """
    start = 1.0 + 6.0 * step
    spread = count * step
    inverse = 1.0 / (start * (start + spread))
    over_start, over_end = inverse * (start + spread), inverse * start
    stirling = (1.0 / step + 5.5 + count) * log1p(spread * over_start) + count * (log(start) - 1.0)
    remainder = stirling_remainder(step * over_end) - stirling_remainder(step * over_start)
    return stirling + remainder - log(_six_factors(1.0 + spread, step) / _six_factors(1.0, step))


@inlined
def gamma_rest(x: float, product: float) -> tuple[float, float]:
    """log Γ(x) - x log(x + 6) + x, up to a constant, for sums over samples that take no logarithm until the end.

    Add up the first results, and pass the second to the next call, starting from 1. Half its log completes the sum.
    """
    shifted, factors = x + 6.0, _six_factors(x, 1.0)
    inverse, cube = 1.0 / (shifted * factors), shifted * shifted * shifted
    ratio, over_shifted = cube * cube * (shifted * inverse), factors * inverse
    bits = _bits_of(product * (ratio * ratio * over_shifted))
    exponent = (bits >> 52) - 1023
    value = stirling_remainder(over_shifted) + 0.5 * _LOG_2 * np.float64(np.int32(exponent))
    return value, _float_of(bits - (exponent << 52))


@inlined
def digamma_rest(x: float) -> float:
    """ψ(x) - log(x + 6)."""
    outer, factors = x * (x + 5.0), _six_factors(x, 1.0)
    both = 1.0 / ((x + 6.0) * factors)
    six_reciprocals = (2.0 * x + 5.0) * (outer * (3.0 * outer + 20.0) + 24.0) * ((x + 6.0) * both)
    inverse = factors * both
    square = inverse * inverse
    series = square * (1 / 12 - square * (1 / 120 - square * (1 / 252 - square * (1 / 240))))
    return -0.5 * inverse - series - six_reciprocals
