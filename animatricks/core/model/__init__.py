"""Plain data that the stages hand to each other.

Metres and seconds; arrays as `animatricks.core.maths` lays them out.
"""
