"""From opinions to what an analyst asks of them: why, what it costs, what changed, and who stands out."""
