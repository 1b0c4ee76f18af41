"""Models turn segments into aspects and sentiments. They know nothing of files or the command line."""
