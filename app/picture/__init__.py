"""From a scene to what is drawn: the grid, its outlines, and the frame that carries them."""
