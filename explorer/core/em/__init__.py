"""EM for a mixture of Gaussians. `plain` is the definition, `steps` records its half-steps, and `fit` runs it."""
