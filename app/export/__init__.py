"""Ways to take a scene away: a link, a CSV file, a Python script, an animation."""
