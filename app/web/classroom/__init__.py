"""The classroom's routes, its socket, and the fan-out to listeners."""
