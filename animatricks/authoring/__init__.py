"""Making entries for a library out of what people have: gaits from clips and tables."""
