"""What there is as a scene opens: the libraries, the set, and each character in its place."""
