"""Measurements that follow the picture."""
