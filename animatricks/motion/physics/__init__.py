"""A figure simulated with MuJoCo, as one more source of motion. Only `figure` and `simulation` need the extra."""
