"""Finished animation for background characters, from a scene and a few directives."""
