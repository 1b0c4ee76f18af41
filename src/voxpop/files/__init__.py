"""Files that are safe to write: output folders, their manifests, and the cache."""
