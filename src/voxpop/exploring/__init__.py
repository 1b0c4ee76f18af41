"""Look at a corpus before analysing it: which targets it mentions, and which words it uses alike."""
