"""Anims, their layering, and the solver that turns them into poses."""
