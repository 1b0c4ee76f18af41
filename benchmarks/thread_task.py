"""A generated task whose label only a neighbouring post decides. A model that reads one post must stay at chance."""

import numpy as np

import voxpop

FILLER = "the a my we went saw morning doctor today week shop garden water walk later home bus lunch then called"
CUES = {
    "negative": ["awful", "useless", "harmful"],
    "neutral": ["unsure", "wondering", "maybe"],
    "positive": ["wonderful", "helpful", "excellent"],
}


def generate(threads, seed, longest=30):
    """Threads of seven posts. The post before or after the one with the target holds two cues among its filler."""
    random, rows = np.random.default_rng(seed), []
    for thread in range(threads):
        posts = [random.choice(FILLER.split(), random.integers(5, longest)).tolist() for _ in range(7)]
        sentiment, own = str(random.choice(list(CUES))), int(random.integers(1, 6))
        for post, words in ((own + random.choice([-1, 1]), random.choice(CUES[sentiment], 2)), (own, ["zinc"])):
            for word in words:
                posts[post].insert(random.integers(len(posts[post])), str(word))
        for position, words in enumerate(posts):
            label = {"target": "zinc", "sentiment": sentiment} if position == own else {}
            rows.append({"thread_id": f"{seed}-{thread}", "text": " ".join(words), **label})
    return rows


if __name__ == "__main__":
    for vectors in (None, "corpus"):
        for model in ("td-lstm", "flow-lstm", "split-lstm", "ml-split-lstm"):
            scores = voxpop.evaluate(generate(1000, 1), test=generate(600, 2), model=model, vectors=vectors).scores
            print(f"{model}, {vectors or 'pretrained'} vectors: accuracy {scores.accuracy:.1f}", flush=True)
