"""What a target model reads, and what every such model offers."""

from dataclasses import dataclass, field, replace
from typing import Any, Protocol, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from voxpop.compiled import Doubles
from voxpop.labels import CLASSES
from voxpop.targets.lists import Targets
from voxpop.threads.context import surroundings

Data = tuple[dict[str, Any], dict[str, NDArray[Any]]]  # a model as plain values and arrays


@dataclass(frozen=True)
class Examples:
    """Targets in posts, and the posts around them.

    `rows` has `target`, `thread`, and `post`, `before`, `after` and `opening`, which index `posts`. `start` and `end`
    are null where the post does not name its target. Any labels are class numbers.
    """

    posts: list[str]
    rows: pl.DataFrame

    @classmethod
    def in_threads(cls, posts: pl.DataFrame, rows: pl.DataFrame) -> Self:
        """`posts` are as `surroundings` takes them, and `rows` lack only their context."""
        texts, around = surroundings(posts, rows["post"].unique(maintain_order=True))
        rows = rows.with_columns(
            posts["thread"].gather(rows["post"]), opening=rows["post"] - posts["place"].gather(rows["post"])
        )
        return cls(texts, rows.join(around, on="post", maintain_order="left"))

    def __len__(self) -> int:
        return len(self.rows)

    def where(self, condition: pl.Expr | pl.Series) -> Self:
        return replace(self, rows=self.rows.filter(condition))

    def labelled(self, label: str) -> Self:
        return self.where(pl.col(label).is_not_null())

    def own_posts(self) -> list[str]:
        return [self.posts[post] for post in self.rows["post"].unique(maintain_order=True)]


class TargetModel(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def label(self) -> str:
        """Which of `CLASSES` it predicts."""

    def probabilities(self, examples: Examples) -> Doubles:
        """[example, class]. No example affects another."""

    def to_data(self) -> Data: ...


@dataclass(frozen=True)
class ModelWithTargets:
    """What `analyze` keeps, so that next month's posts are searched for the same names."""

    model: TargetModel
    targets: Targets
    about: str | None = None
    renamed: dict[str, str] = field(default_factory=dict)  # the user's corrections

    @property
    def name(self) -> str:
        return self.model.name

    @property
    def aspects(self) -> list[str]:
        return list(self.targets)

    def to_data(self) -> Data:
        values, arrays = self.model.to_data()
        return {**values, "targets": self.targets, "about": self.about}, arrays


def predictions(model: TargetModel, examples: Examples) -> pl.DataFrame:
    """The columns that users see: `sentiment` and its three probabilities, or `relevant` and its one."""
    classes = CLASSES[model.label]
    chances = model.probabilities(examples) if len(examples) else np.empty((0, len(classes)))
    if model.label == "relevant":
        return pl.DataFrame({"relevant": chances.argmax(1) == 1, "p_relevant": chances[:, 1]})
    columns = {f"p_{name}": chances[:, number] for number, name in enumerate(classes)}
    return pl.DataFrame({"sentiment": pl.Series(classes).gather(chances.argmax(1)), **columns})
