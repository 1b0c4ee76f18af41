"""List the aspect names that several of the model-written domains share, as candidates for discovery."""

import re
from collections import Counter

from passages import read_written

from voxpop.models.encoder.candidates import HEADINGS

if __name__ == "__main__":
    domains = read_written()[1].values()
    own = Counter(aspect for aspects in domains for aspect in aspects)
    any_use = Counter(name for aspects in domains for names in aspects.values() for name in names)
    shared = [name for name, uses in any_use.items() if uses + 2 * own[name] >= 5]
    names = sorted(name for name in shared if re.fullmatch(r"[a-z-]+( [a-z]+)?", name))
    lines = [f"{name}\t{own[name]}" for name in names]
    heading = "# From training/headings.py: each name, and how many model-written domains have it as a heading"
    HEADINGS.write_text("\n".join([heading, *lines, ""]), encoding="utf-8")
