"""Plain data, maths, errors, files and limits.

Each module here is public, and none is imported until it is asked for.
"""
