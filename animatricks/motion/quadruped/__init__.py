"""The solver for four legs: gaits by Froude number, planted paws, three-segment legs, and a trunk between girdles."""
