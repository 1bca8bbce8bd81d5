"""From Anims to poses. Each subpackage states its own public names."""
