"""Measurements that follow the picture: errors, tuning curves, resampling and the truth."""
