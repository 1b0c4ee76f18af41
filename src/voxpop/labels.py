"""The labels that every model writes and every later stage reads."""

SENTIMENTS = ("negative", "neutral", "positive")
OTHER = "other"  # the aspect of text that fits no aspect
ANALYSED = "ok"  # the status of a document that was analysed
