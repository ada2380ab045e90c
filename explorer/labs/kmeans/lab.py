"""The k-means lab: assign and move, half a step at a time."""

from dataclasses import replace
from functools import partial
from typing import Any

from explorer.core.arrays import Floats, blocks
from explorer.core.kmeans.fit import KMeansFit
from explorer.core.kmeans.steps import HalfStep
from explorer.core.sampling import sampled_points
from explorer.core.silhouette import MOST_EXACT, silhouette
from explorer.labs.kmeans import words
from explorer.labs.kmeans.algorithm import KMeansAlgorithm
from explorer.labs.kmeans.error_map import MOST_MAPPED, error_map_marks
from explorer.labs.kmeans.method import lloyds_algorithm
from explorer.labs.kmeans.overlays import (
    MOST_SPOKES,
    just_changed,
    region_marks,
    spoke_marks,
)
from explorer.labs.kmeans.settings import KMeansScene, Settings
from explorer.labs.shared.centers.lab import CenterLab
from explorer.labs.shared.centers.pictures import loss_plot, statistic_cells, trail_marks
from explorer.labs.shared.centers.run import before, focused, now
from explorer.labs.shared.known_classes import unclassified_note
from explorer.labs.shared.plots import cluster_legend, data_points
from explorer.model.calculation import MOST_POINTS, Calculation
from explorer.model.dataset import Dataset
from explorer.model.document import Edit
from explorer.model.frame import Button, Figure, Frame, Gesture, Notice, Page, Plot, Split
from explorer.model.marks import Mark
from explorer.model.method import Method
from explorer.model.prose import Sheet, note
from explorer.model.words import counted, number, position


def _summed_variance(points: Floats) -> float:
    groups = (points[:, some] for some in blocks(points.shape[1], 1 + 500_000 // len(points)))
    return float(sum((columns - columns[0]).var(axis=0).sum() for columns in groups))


def _total_spread(data: Dataset) -> float:
    """The summed squared distance from the mean of all the points."""
    return data.memo("total spread", lambda: _summed_variance(data.points) * len(data))


def _between(data: Dataset, step: HalfStep) -> float:
    between = _total_spread(data) - step.within
    return between if between > 1e-12 * step.within else 0.0


class KMeansLab(CenterLab[Settings, HalfStep]):
    settings_class = Settings
    about = "Lloyd's algorithm: assign each point to the nearest centroid, and move each centroid to its mean"
    noun = "centroid"
    algorithm = KMeansAlgorithm()

    def stage(self, scene: KMeansScene, step: HalfStep) -> Plot:
        data, settings, state = scene.data, scene.settings, now(scene)
        under: list[Mark] = []
        over = trail_marks(scene) if settings.trails and not data.projection.is_line else []
        if settings.error_map:
            relief, lowest = error_map_marks(scene)
            under.append(relief)
            over.append(lowest)
        elif settings.regions and len(data.coordinates) <= 2:
            under.append(region_marks(data, state))
        if settings.spokes and state.done:
            under.append(spoke_marks(data, state))
        rings = settings.rings and state.kind == "assign" and before(scene).done
        ringed = partial(just_changed, scene) if rings else None
        points = data_points(data, lambda rows: state.clusters(data.points[rows]), ringed)
        return self.plot(scene, under, points, over, cluster_legend(step.sizes, state.ids) if state.done else ())

    def notices(self, scene: KMeansScene) -> list[Notice]:
        data, settings, ids = scene.data, scene.settings, now(scene).ids
        texts = []
        if settings.error_map:
            shade = "Curve: the SSE" if data.projection.is_line else "Stronger color: lower SSE"
            sample = f", from {MOST_MAPPED:,} points" if len(data) > MOST_MAPPED else ""
            center_id = ids[focused(scene)] if len(ids) else 0
            texts.append(f"{shade} as centroid {center_id + 1} moves{sample}.")
        if settings.spokes and len(data) > MOST_SPOKES:
            texts.append(f"Spokes for at most {MOST_SPOKES:,} points")
        return list(map(Notice, texts))

    def frame(self, scene: KMeansScene) -> Frame:
        # No borders on a flat picture of more columns could put every point in its own cluster's region.
        return replace(super().frame(scene), hidden=("regions",) if len(scene.data.coordinates) > 2 else ())

    def hint(self, scene: KMeansScene) -> str:
        return super().hint(scene) or ("Click a centroid to map it." if scene.settings.error_map else "")

    def descriptions(self, scene: KMeansScene) -> list[str]:
        places, step = super().descriptions(scene), now(scene).done
        if step is None:
            return places
        return [
            f"{place} Its cluster has {counted(size, 'point')}." for place, size in zip(places, step.sizes, strict=True)
        ]

    def calculation(self, scene: KMeansScene) -> Calculation | None:
        if len(scene.data) > MOST_POINTS:
            return None
        # Loaded only now, to keep start-up short.
        from explorer.labs.kmeans.worked import calculation_of

        return calculation_of(scene)

    def method(self, scene: KMeansScene) -> Method:
        return lloyds_algorithm(scene)

    def narrate(self, scene: KMeansScene, step: HalfStep) -> str:
        return words.caption(scene, step)

    def why(self, scene: KMeansScene, step: HalfStep, row: int) -> Page:
        return words.why(scene, step, row)

    def progress(self, scene: KMeansScene) -> Figure:
        curve = loss_plot(scene, "Sum of squared errors (SSE)")
        return Split("column", [curve]) if scene.selection else Split("column", [curve, self._spreads(scene)], [1, 0])

    def _spreads(self, scene: KMeansScene) -> Page:
        step, data = now(scene).done, scene.data
        within, between = (step.within, _between(data, step)) if step else (None, None)
        figures = {
            "Within SS": (within, "Intra-cluster sum of squares: from each point to its cluster's mean"),
            "Between SS": (between, "Inter-cluster sum of squares: from each point's cluster mean to the grand mean"),
            "Total SS": (_total_spread(data), "Total sum of squares: within + between. No clustering changes it"),
        }
        pairs = [statistic_cells(name, value, tip) for name, (value, tip) in figures.items()]
        pairs += self.agreement_cells(scene)
        return Page(
            [Sheet(list(zip(*pairs, strict=True)), "c"), note(words.error_and_within(step)), *unclassified_note(data)]
        )

    def buttons(self, scene: KMeansScene) -> tuple[Button, ...]:
        stuck = Button("Get stuck", ("stuck",), "Open six points on which a bad initialization ends in a local minimum")
        return (*super().buttons(scene), stuck)

    def has_focus(self, scene: KMeansScene) -> bool:
        return scene.settings.error_map

    def react(self, scene: KMeansScene, gesture: Gesture) -> Edit | None:
        return Edit("Get Stuck", source="example:stuck") if gesture.key == ("stuck",) else super().react(scene, gesture)

    def facts(self, scene: KMeansScene) -> dict[str, Any]:
        facts = super().facts(scene) | {"total": _total_spread(scene.data)}
        if step := now(scene).done:
            facts |= {"error": step.sse, "changed": step.changed, "ties": step.ties, "sizes": step.sizes.tolist()}
            facts |= {"within": step.within, "between": _between(scene.data, step)}
        return facts

    def report(self, scene: KMeansScene) -> dict[str, Any]:
        steps = self.half_steps(scene)
        report = vars(KMeansFit.of(scene.data.points, steps)) | {"stopped_by": steps[-1].ending}
        return report | self._silhouette(scene) | self.best_k(scene)

    def summary(self, scene: KMeansScene) -> str:
        step = self.half_steps(scene)[-1]
        lines = [super().summary(scene)]
        for center_id, center, size in zip(now(scene).ids, step.centers, step.sizes, strict=False):
            lines.append(f"Centroid {center_id + 1} at {position(center)}: {counted(size, 'point')}")
        if measured := self._silhouette(scene):
            value, sample = measured["silhouette"], measured.get("silhouette_sample")
            name = f"Silhouette of a sample of {sample:,}" if sample else "Silhouette"
            lines.append(f"{name}: {'needs two clusters' if value is None else number(value)}")
        return "\n".join(lines)

    def _silhouette(self, scene: KMeansScene) -> dict[str, Any]:
        if not scene.settings.silhouette:
            return {}
        points = sampled_points(scene.data.points, MOST_EXACT)
        sample = {} if points is scene.data.points else {"silhouette_sample": len(points)}
        return {"silhouette": silhouette(points, self.half_steps(scene)[-1].labels(points))} | sample


LAB = KMeansLab()
