"""Lessons: their format, the ones that are shipped, and the checking of tasks."""
