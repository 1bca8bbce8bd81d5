"""Keeping out of each other's way: in the open, in doorways and in rows of seats."""
