"""Train, apply and score target models on rows with marked targets."""
