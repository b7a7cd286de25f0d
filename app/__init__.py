"""Boundary Lab: see how classifiers decide."""

__version__ = "0.1.0"
