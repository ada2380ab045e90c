"""k-means. `plain` is the definition, `steps` records its half-steps, and `cells` and `products` assign sooner."""
