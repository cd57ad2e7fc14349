"""From a raw graph to a Tree: repairs, rooting and their record."""
