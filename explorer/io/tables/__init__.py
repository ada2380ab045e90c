"""Reading tables. `reader` is the way in."""
