"""What every stage knows about English text: its tokens and a few word lists."""
