"""UsdSkel, written through usd-core."""
