"""Groups: who is in one, where each member stands, and the beats that their activity is played in."""
