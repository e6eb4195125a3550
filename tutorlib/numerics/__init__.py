"""Numerical primitives. They may choose by size how to compute, never what to compute."""
