"""Between a model's own skeleton and the normalised rig. Each subpackage states its own public names."""
