"""The viewer in the browser. It needs the `view` extra."""
