"""A labelling server in its own process, and people who use it."""

import json
import os
import subprocess
import sys
import urllib.request
from contextlib import contextmanager
from uuid import uuid4

import numpy as np

TRUTHS = {"helped me a lot": "positive", "made me feel sick": "negative", "is sold in two sizes": "neutral"}
# A community's own words, which no pretrained model knows
JARGON = {"is so plonk": "positive", "went all vimmy": "negative"}


def forum(threads, sayings=TRUTHS, length=4):
    random = np.random.default_rng(0)
    return [
        {
            "id": f"{thread}-{place}",
            "thread_id": thread,
            "text": f"I think {random.choice(['zinc', 'kelp'])} {random.choice(list(sayings))} on day {thread}.{place}",
        }
        for thread in range(threads)
        for place in range(length)
    ]


def own_text(item):
    return next("".join(post["parts"]) for post in item["posts"] if len(post["parts"]) == 3)


def truthfully(item):
    side = next(side for saying, side in (TRUTHS | JARGON).items() if saying in own_text(item))
    return {"sentiment": side, "general": side, "relevant": True}


class Server:
    def __init__(self, folder, *options, **variables):
        command = [sys.executable, "-m", "voxpop", "label", folder, *map(str, options)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | variables)
        self.link = self.process.stdout.readline().split()[1]
        self.home, self.secret = self.link.split("#")

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def ask(self, action, labeller="ann", headers=None, **values):
        headers = {"Authorization": f"Bearer {self.secret}"} if headers is None else headers
        body = json.dumps({"labeller": labeller, **values}).encode()
        request = urllib.request.Request(
            f"{self.home}api/{action}", body, {"Content-Type": "application/json"} | headers
        )
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=60) as response:
            return json.load(response)

    def label(self, count, answer=truthfully, labeller="ann"):
        """Returns the items."""
        items, view = [], self.ask("view", labeller)
        while len(items) < count and view["item"]:
            items.append(item := view["item"])
            view = self.ask("label", labeller, **label_of(item, answer(item)))
        return items


def label_of(item, answers):
    return {"id": uuid4().hex, "item": item["name"], "share": item["share"], "answers": answers}


@contextmanager
def serving(folder, *options, **variables):
    server = Server(folder, *options, **variables)
    try:
        yield server
    finally:
        server.kill()
