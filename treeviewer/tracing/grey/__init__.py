"""From a grey image to a mask with the topology of a tree."""
