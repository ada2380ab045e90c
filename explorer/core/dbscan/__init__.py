"""DBSCAN and HDBSCAN. `growth` grows the clusters, `gaps` finds the data's own groups, and `reach` chooses ε."""
