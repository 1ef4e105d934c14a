"""Numerics shared by the methods. This package knows only arrays.

Tables are laid out samples × genes, with the baseline group's samples first. Kernels then loop over genes
innermost, and the compiler turns that loop into vector instructions.
"""
