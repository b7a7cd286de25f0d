"""Routes, the socket and their guards. Nothing outside this package knows about HTTP."""
