"""Biovision hierarchy: motion capture as text."""
