"""From documents to opinions: about aspects that a model finds, or about targets that the user names."""
