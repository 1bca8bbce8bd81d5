"""Cues and commands, and how the action under way is broken off, joined to the next, or layered with another."""
