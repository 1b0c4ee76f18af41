"""What the encoder's head writes for each token. A span's values are the mean of its tokens'."""

# Sentiment logits
TARGET = slice(0, 3)  # toward a mention
GENERAL = slice(3, 6)  # of a whole text
THREAD = slice(6, 9)  # read from the posts that a text answers, and added to either of the above

# A segment's mean is weighted by the softmax of FOCUS
SEGMENT = slice(9, 12)  # sentiment logits
OTHER = 12  # the logit of having no aspect
FOCUS = 13
VECTOR = slice(14, None)  # what it is about, in the same space as an aspect's name

SHARPNESS = 20.0  # an aspect's logit is this times the cosine between a segment and its name
