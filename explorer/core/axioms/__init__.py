"""Kleinberg's three axioms, and the experiments that test a clustering function against them."""
