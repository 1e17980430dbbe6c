"""From a sketch of a level, such as a blockout, a curve or a picture, to a guide."""
