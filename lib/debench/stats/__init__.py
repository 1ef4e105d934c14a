"""Numerics shared by the methods. This package knows only arrays.

Tables are laid out samples × genes. Kernels then loop over genes innermost, and the compiler turns that loop into
vector instructions.
"""
