"""Lays out a term's neighbourhood: side by side for a wide screen, in one column for a phone."""

from typing import NamedTuple

from rich.cells import cell_len, set_cell_size

from kgbuild.pages.neighbours import Neighbour

ROW, BOX, BOX_CELLS = 46, 170, 22
WIDE, NARROW = 940, 350


class Spoke(NamedTuple):
    neighbour: Neighbour
    x: float
    """Where its box starts."""
    y: float
    path: str
    """Runs the way that the link does."""
    label_x: float
    anchor: str


class Picture(NamedTuple):
    width: int
    height: int
    x: float
    y: float
    spokes: list[Spoke]
    box: int = BOX


def fitted(label: str) -> str:
    return (
        label
        if cell_len(label) <= BOX_CELLS
        else set_cell_size(label, BOX_CELLS - 2).rstrip() + "…"
    )


def _bend(x: float, y: float, to: float) -> str:
    return f"{x} C{x + 35} {y} {x + 30} {to} {x + 70} {to}"


def wide(incoming: list[Neighbour], outgoing: list[Neighbour]) -> Picture:
    height = ROW * max(len(incoming), len(outgoing), 1) + 10
    left, right, middle, spokes = (WIDE - BOX) / 2, (WIDE + BOX) / 2, height / 2 + 5, []
    for side in (incoming, outgoing):
        for number, neighbour in enumerate(side):
            shift = number - (len(side) - 1) / 2
            y, near = middle + ROW * shift, middle + 3.5 * shift
            if side is incoming:
                path = f"M{BOX + 1} {y} H{_bend(left - 72, y, near)}"
                spokes.append(Spoke(neighbour, 1, y, path, BOX + 9, "start"))
            else:
                x = WIDE - BOX - 1
                path = f"M{right} {near} H{_bend(right, near, y)} H{x - 2}"
                spokes.append(Spoke(neighbour, x, y, path, x - 12, "end"))
    return Picture(WIDE, height, left, middle, spokes)


def narrow(incoming: list[Neighbour], outgoing: list[Neighbour]) -> Picture:
    middle, x, spokes = ROW * (len(incoming) + 0.5), NARROW - BOX - 1, []
    for number, neighbour in enumerate(incoming):
        y, trunk = ROW * (number + 0.5), 10 + 7 * number
        path = f"M{x} {y} H{trunk + 8} q-8 0 -8 8 V{middle - 18}"
        spokes.append(Spoke(neighbour, x, y, path, x - 8, "end"))
    for number, neighbour in enumerate(outgoing):
        y, trunk = middle + ROW * (number + 1), 10 + 7 * (len(outgoing) - 1 - number)
        path = f"M{trunk} {middle + 16} V{y - 8} q0 8 8 8 H{x - 2}"
        spokes.append(Spoke(neighbour, x, y, path, x - 12, "end"))
    return Picture(NARROW, ROW * (len(spokes) + 1), 1, middle, spokes)
