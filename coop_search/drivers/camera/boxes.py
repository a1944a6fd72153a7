"""What a detector reports."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.messages import Header, Message


@dataclass(frozen=True, slots=True)
class Boxes(Message):
    """What a detector found in one picture, stamped when that was taken."""

    topic = "boxes"
    onboard = True

    boxes_px: Annotated[Floats, (-1, 4)]  # middle x, middle y, width, height; from the top left

    @classmethod
    def of_detections(cls, header: Header, detections: Any, classes: Collection[str]) -> "Boxes":
        """From the vision_msgs/Detection2D messages whose best class is among `classes`, or from all."""
        boxes = [each.bbox for each in detections if not classes or _best_class(each.results) in classes]
        rows = [(box.center.position.x, box.center.position.y, box.size_x, box.size_y) for box in boxes]
        return cls(header, np.reshape(rows, (-1, 4)))


def _best_class(results: Any) -> str | None:
    return max(results, key=lambda each: each.hypothesis.score).hypothesis.class_id if results else None
