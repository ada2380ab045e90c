"""What the k-means and EM labs share: starts, hand edits, restarts, choosing k, and their pictures."""
