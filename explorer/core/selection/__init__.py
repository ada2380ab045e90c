"""Feature selection: filters, learners, searches and relevance."""
