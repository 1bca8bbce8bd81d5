"""The set at one instant: where things are, and where people can stand, sit, take hold and put down."""
