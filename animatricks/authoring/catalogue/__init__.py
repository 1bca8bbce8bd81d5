"""A library's clips: adding, measuring, editing and finding them, and making verbs of them."""
