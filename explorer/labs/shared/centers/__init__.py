"""What the k-means and EM labs share."""
