"""Making entries for a library out of what people have, and showing how a model is understood."""
