"""The default model: one pass of a small encoder gives each segment and mention its evidence."""
