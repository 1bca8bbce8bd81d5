"""Characters whom a state table drives, such as dogs."""
