"""People's labels beside a result: the items that they are on, and the answer that counts for each."""
