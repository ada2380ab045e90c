"""Qt widgets and painters. They know the vocabulary of a Frame and nothing about any algorithm."""
