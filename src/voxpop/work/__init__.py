"""Work on tables of any size: in parts, side by side, on a cluster, and from where a run stopped."""
