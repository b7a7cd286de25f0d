"""Boundary Lab: see how classifiers decide."""
