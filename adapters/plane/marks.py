"""A picture's marked points as facts. Each is stated once, when it is first needed."""

from __future__ import annotations

import math
import re
from fractions import Fraction
from functools import cached_property
from string import ascii_uppercase

import attrs

from reasoner._runtime.errors import Box, ImageError
from reasoner._terms import Term, build
from reasoner._terms.grammar import parse
from reasoner._terms.numbers import standing_out
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.drawn_graphs import colour_names
from reasoner.adapters.scenes import ASSUMING
from reasoner.facts import Point, Relation, Source
from reasoner.perception.plot import Axis, Doubt, Marker

# Coordinates in a label count as stated from this confidence; a marker and its letter are relied on from the next.
SURE_LABEL, SURE_POINT = 0.9, 0.75
# How much less likely a letter is if it is not in the question, early in the alphabet, or next to another point's.
_UNEXPECTED = 0.1
# Whole numbers are looked for between the lines of a coarse grid only if they are this many tolerances apart.
_ROOM_FOR_UNITS = 6
# Sizes this close are the same; one axis is not meant to be stretched by less than this against the other.
_SAME, _LEAST_STRETCH = 0.02, 1.9
# A letter names a corner within this many of its heights, with this confidence.
_LABEL_REACH, _AT_A_CORNER = 2.4, 0.95
# Any other corner must be more than this many heights from the letter, and this many times as far.
_CLOSE_LABEL, _CLEARLY_NEARER = 1.3, 1.5
_DIGITS = 4
_LETTER = re.compile(r"([A-Z]\d?'*)(?:=?\(.*\))?")


def short(value: float) -> Fraction:
    return Fraction(f"{value:.{_DIGITS}g}") if abs(value) < 1 else Fraction(f"{value:.{_DIGITS - 1}f}")


def step_of(axis: Axis, tolerance: float) -> Fraction:
    """The spacing of the values that a drawn point is likely to have, in π if the axis counts so."""
    if axis.in_pi:
        return Fraction((axis.tick_step or math.pi) / math.pi).limit_denominator(12)
    ticks = Fraction(f"{axis.tick_step or 1:.3g}")
    grid = axis.grid_step or float(ticks)
    step = ticks / round(ticks / grid) if grid < ticks else ticks * round(grid / ticks)
    if step < 1 and standing_out(Fraction(0), short(tolerance), step) is None:
        # The lines of graph paper are too close to tell which one a point is on, but the bolder ones are not.
        return min(ticks, Fraction(1)) if step < ticks else step
    # Lines 12.5 or 25 apart are the drawing program's choice, and points are likelier to be at tens.
    tens = Fraction(10) ** math.floor(math.log10(step))
    options = [Fraction(1)] * (step >= 1) + [tens] * ((step / tens).denominator > 1)
    return next((one for one in options if tolerance * _ROOM_FOR_UNITS <= one), step)


def around(pixel: tuple[float, float], radius: float) -> Box:
    return pixel[0] - radius, pixel[1] - radius, pixel[0] + radius, pixel[1] + radius


def _gap(box: Box, pixel: tuple[float, float]) -> float:
    return math.hypot(max(box[0] - pixel[0], pixel[0] - box[2], 0), max(box[1] - pixel[1], pixel[1] - box[3], 0))


def _next_to(markers: list[Marker]) -> set[str]:
    """Return the letters that are missing next to these markers' own, unless the lettering starts at the beginning."""
    names = {one.name[0] for one in markers if one.name}
    return {chr(ord(name) + way) for name in names for way in (-1, 1) if names.isdisjoint("AB")} - names


def _letter_chances(marker: Marker, expected: set[str]) -> dict[str, float]:
    """With "" for a label that is no letter."""
    readings = marker.label.alternatives if marker.label else ()
    weights = {"": max(1 - sum(chance for _, chance in readings), 0) * _UNEXPECTED}
    for text, chance in readings:
        letter = found[1] if (found := _LETTER.fullmatch(text)) else ""
        weight = 1 if letter in expected or text.startswith("(") else _UNEXPECTED
        weights[letter] = weights.get(letter, 0) + chance * weight
    return {letter: weight / sum(weights.values()) for letter, weight in weights.items()}


class Marks:
    def __init__(self, context: Context) -> None:
        self._context, self._plot = context, context.plot
        self._axes = self._plot.x_axis, self._plot.y_axis
        self._terms: dict[Marker, Term] = {}
        self._check_scales()

    def _check_scales(self) -> None:
        """On a grid of squares, two scales that differ a little are a misreading, and so may be a missing one."""
        x, y = self._axes
        if x.has_scale != y.has_scale:
            self._context.doubts.append(
                ImageError("only one axis has numbers that can be read", "doubtful", self._plot.box)
            )
        is_square = x.grid_pixels and y.grid_pixels and math.isclose(x.grid_pixels, y.grid_pixels, rel_tol=_SAME)
        stretch = max(x.unit_pixels, y.unit_pixels) / min(x.unit_pixels, y.unit_pixels)
        if x.has_scale and y.has_scale and is_square and 1 + 2 * _SAME < stretch < _LEAST_STRETCH:
            raise ImageError("the two scales do not fit the square grid", "unreadable_scale", self._plot.box)

    def _tolerances(self, pixels: float) -> tuple[float, float]:
        x, y = (axis.tolerance + pixels / axis.unit_pixels for axis in self._axes)
        return x, y

    @cached_property
    def _markers(self) -> list[Marker]:
        """Those that are drawn, and the corners of strokes that have a letter and no marker."""
        markers = list(self._plot.markers)
        for text in self._plot.texts if any(doubt.kind == "label" for doubt in self._plot.doubts) else ():
            if not text.in_plot or text.is_sentence or not _LETTER.fullmatch(text.text):
                continue
            height = text.box[3] - text.box[1]
            corners = ((corner, trace.shape) for trace in self._plot.strokes.traces for corner in trace.shape.corners)
            gaps = {one: _gap(text.box, one[0]) / height for one in corners}
            reach = max(_CLOSE_LABEL, _CLEARLY_NEARER * min(gaps.values(), default=0))
            near = [one for one, gap in gaps.items() if gap <= reach]
            if len(near) != 1 or gaps[near[0]] > _LABEL_REACH:
                continue
            (x, y), shape = near[0]
            if any(_gap(marker.box, (x, y)) <= _CLOSE_LABEL * height / 2 for marker in markers):
                continue
            (at_x, at_y), slacks = self._plot.to_data(x, y), self._tolerances(shape.tolerance + 1)
            box = around((x, y), height / 3)
            markers.append(Marker(at_x, at_y, *slacks, (x, y), box, "dot", text.colour, text, _AT_A_CORNER))
        return markers

    @cached_property
    def _open_doubts(self) -> list[Doubt]:
        placed = self._markers[len(self._plot.markers) :]
        return [
            doubt
            for doubt in self._plot.doubts
            if doubt.kind != "shape"
            and not any((one.label and one.label.box == doubt.box) or not _gap(doubt.box, one.pixel) for one in placed)
        ]

    @cached_property
    def _lettering(self) -> dict[Marker, tuple[str, float]]:
        """Each lettered marker's likeliest letter, and the chance of that given what the others may be."""
        labelled = [marker for marker in self._markers if marker.label]
        mentioned = self._context.text.labels
        expected = {*mentioned, *ascii_uppercase[: len(labelled)]}
        chances = {
            marker: _letter_chances(
                marker,
                expected | _next_to([one for one in labelled if one is not marker and one.name not in mentioned]),
            )
            for marker in labelled
        }
        found = {}
        for marker, own in chances.items():
            letter = max(own, key=own.__getitem__)
            rivals = [other.get(letter, 0) for one, other in chances.items() if one is not marker]
            if letter:
                # The odds that this marker has the letter, against those that another has.
                odds = [chance / max(1 - chance, 1e-3) for chance in (own[letter], *rivals)]
                found[marker] = letter, marker.confidence * odds[0] / (1 + math.fsum(odds))
        return found

    @cached_property
    def letters(self) -> dict[str, Marker]:
        """The marker of each letter. Of two that read alike, the likelier is kept."""
        ranked = sorted(self._lettering.items(), key=lambda entry: entry[1])
        return {letter: marker for marker, (letter, _) in ranked}

    def _confidence(self, marker: Marker) -> float:
        return self._lettering[marker][1] if marker in self._lettering else marker.confidence

    @property
    def has_unlettered(self) -> bool:
        return len(self._lettering) < len(self._markers)

    def state_mentioned(self) -> None:
        for label in list(self._context.labels):
            if label in self.letters:
                self._marked(self.letters[label])
            elif label not in self._context.placed:
                self._doubt_unlisted()

    def _doubt_unlisted(self) -> None:
        """A point that we missed, or whose letter we did, could be why there is no single answer."""
        self._context.doubts += [ImageError(one.message, "doubtful", one.box) for one in self._open_doubts]

    def candidates(self) -> list[str]:
        """The letters that are not yet in use and that can be relied on."""
        self._doubt_unlisted()
        # The right point may be one that we missed, so that no letter fits is never laid on the problem.
        self._context.doubts.append(ImageError("no one lettered point fits", "doubtful", self._plot.box))
        free = {letter: marker for letter, marker in self.letters.items() if letter not in self._context.text.labels}
        return [letter for letter, marker in free.items() if self._confidence(marker) >= SURE_POINT]

    def _require_every_marker(self, *, letters_matter: bool) -> None:
        for marker in self._markers if self._context.mentions("red") and not self._context.curves else ():
            if "red" not in colour_names(marker.colour):
                raise ImageError("points cannot be picked by their colour", "unsupported", marker.box)
        for doubt in self._open_doubts:
            if doubt.kind == "marker" or letters_matter:
                raise ImageError(doubt.message, "doubtful", doubt.box)

    def all_points(self) -> list[Term]:
        self._require_every_marker(letters_matter=True)
        # Points are lettered from A on, so one gap in such a run is a point that we missed.
        gaps = set(ascii_uppercase[: len(self.letters) + 1]) - self.letters.keys()
        if len(gaps) == 1 and (gap := gaps.pop()) != ascii_uppercase[len(self.letters)] and len(self.letters) > 1:
            raise ImageError(f"a point {gap} seems to be missing", "doubtful", self._plot.box)
        in_order = [marker for _, marker in sorted(self.letters.items())]
        return list(map(self._marked, dict.fromkeys([*in_order, *self._markers])))

    def labelled(self) -> list[Term]:
        """Return the points whose coordinates are printed beside them, but for a graph's zeros."""
        found = [marker for marker in self._markers if marker.coordinates]
        return list(map(self._marked, [one for one in found if abs(one.y) > one.y_tolerance] or found))

    def unlettered(self, count: int | None = None) -> list[Term]:
        markers = [marker for marker in self._markers if marker not in self._lettering]
        if count is None:
            self._require_every_marker(letters_matter=False)
        elif count != len(markers):
            raise ImageError(f"found {len(markers)} unlabelled points, not {count}", "doubtful", self._plot.box)
        self._doubt_unlisted()
        return list(map(self._marked, markers))

    def _marked(self, marker: Marker) -> Term:
        if marker not in self._terms:
            letter, confidence = self._lettering.get(marker, ("", marker.confidence))
            if confidence < SURE_POINT:
                what = f"the point {letter}" if letter else "a point"
                raise ImageError(f"{what} cannot be made out for sure", "doubtful", marker.box)
            name = letter or self._named("dot", (marker.x, marker.y))
            source = Source(box=marker.box, confidence=confidence, kind="measured")
            self._measure(name, (marker.x, marker.y), (marker.x_tolerance, marker.y_tolerance), source)
            self._terms[marker] = self._context.point(name) if letter else build.name(name)
            self._state_label(name, marker)
        return self._terms[marker]

    def _named(self, what: str, place: tuple[float, float]) -> str:
        """Return a name for an unlettered point, by which it can be found in the picture."""
        x, y = (
            f"{round(value / float(step_of(axis, 0)) * 2) * float(step_of(axis, 0)) / 2 + 0:g}"
            for value, axis in zip(place, self._axes, strict=True)
        )
        return self._context.fresh(f"the {what} near ({x}, {y})")

    def _state_label(self, name: str, marker: Marker) -> None:
        label = marker.label
        if label and marker.coordinates and label.confidence >= SURE_LABEL:
            x, y = (None if "?" in part else parse(part, single_letters=True) for part in marker.coordinates)
            source = Source(text=label.text, box=label.box, confidence=label.confidence)
            self._context.state(Point(name, x, y, source=source))

    @cached_property
    def _frame(self) -> list[tuple[Term, Term]] | None:
        """For axes without plain numbers: the scale and offset of each, which are unknown or count in π."""
        if all(axis.has_scale and not axis.in_pi for axis in self._axes):
            return None
        context, frame = self._context, []
        counts_squares = context.mentions("grid", "paper") and context.mentions("units", "unit", "squares")
        for letter, axis in zip("xy", self._axes, strict=True):
            scale, offset = build.PI if axis.in_pi else build.ONE, build.ZERO
            if not axis.has_scale and not (counts_squares and axis.grid_step):
                scale = build.name(context.fresh(f"the {letter}-axis's unit"))
                context.state(Relation(build.lt(0, scale), source=Source(text=f"the {letter}-axis has no numbers")))
            if not axis.has_scale and not axis.has_origin:
                offset = build.name(context.fresh(f"the {letter}-axis's offset"))
            frame.append((scale, offset))
        return frame

    def _measure(self, name: str, place: tuple[float, float], slacks: tuple[float, float], source: Source) -> None:
        units = [math.pi if axis.in_pi else 1 for axis in self._axes]
        values, tolerances = (
            [short(one / unit) for one, unit in zip(pair, units, strict=True)] for pair in (place, slacks)
        )
        steps = list(map(step_of, self._axes, slacks))
        if source.box and (not ASSUMING.get() or None in map(standing_out, values, tolerances, steps)):
            self._context.rough = ImageError("a point cannot be placed exactly enough", "doubtful", source.box)
        source = attrs.evolve(source, confidence=source.confidence * min(axis.confidence for axis in self._axes))
        seen = name if self._frame is None else f"{name} as drawn"
        self._context.state(Point(seen, *values, tolerance=tolerances, step=steps, source=source))
        if self._frame is not None:
            axes = zip("xy", self._frame, strict=True)
            x, y = (scale * build.name(f"{seen}.{letter}") + offset for letter, (scale, offset) in axes)
            self._context.state(Point(name, x, y, source=Source(box=source.box)))

    def box_of(self, label: str) -> Box | None:
        return self.letters[label].box if label in self.letters else None
