"""The labels that every model writes and every later stage reads."""

SENTIMENTS = ("negative", "neutral", "positive")
OTHER = "other"  # the aspect of text that fits no aspect
DEFAULT = "default"  # the name of the encoder model
ANALYSED = "ok"  # the status of a document that was analysed
LAYOUT = "Read as"  # the setting that names a known export

# What a model can learn, each with its classes: sentiment toward the target, that of the whole post, and relatedness
CLASSES = {"sentiment": SENTIMENTS, "general": SENTIMENTS, "relevant": ("unrelated", "related")}

OPINION_COLUMNS = ("doc_id", "start", "end", "text", "aspect", "sentiment", *(f"p_{name}" for name in SENTIMENTS))
