"""What a report of the clusters holds, whether it becomes a web page or a PDF."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from explorer.core.errors import InputError
from explorer.description.annotating import annotated_frame
from explorer.description.columns import TooManyLevels
from explorer.description.figures.checks import scores, silhouette_plot, verdict
from explorer.description.figures.confusion import confusion_table
from explorer.description.figures.heat_map import heat_map
from explorer.description.figures.profile import profile_table
from explorer.description.figures.subject import Subject
from explorer.description.figures.summary import summary
from explorer.description.lab_clustering import LabClustering
from explorer.description.names import names_of
from explorer.labs.base.scene import Scene
from explorer.labs.base.setting_words import settings_in_words
from explorer.labs.base.titles import ALGORITHMS, LAB_TITLES
from explorer.labs.registry import lab_named
from explorer.model.annotations import Annotations
from explorer.model.dataset import Dataset
from explorer.model.frame import Frame
from explorer.model.illustration import Illustration
from explorer.model.preparation_words import preparation_steps
from explorer.model.prose import Block, Text, note
from explorer.model.words import counted, listed

_MOST_CLUSTERS = 40
_MOST_NAMED_COLUMNS = 40


Content: TypeAlias = Block | Illustration


@dataclass(frozen=True, eq=False)
class Report:
    """sections: each with its heading."""

    title: str
    sections: Sequence[tuple[str, Sequence[Content]]]


def check_makes_clusters(lab: str) -> None:
    if lab not in ALGORITHMS:
        able = listed(list(ALGORITHMS.values()), 12)
        raise InputError(f"The {LAB_TITLES[lab]} lab has no clusters to describe. Those of {able} can be described.")


def scene_to_report(lab: str, scene: Scene[Any, Any]) -> Scene[Any, Any]:
    """This step, or the last if this one has no clusters yet."""
    check_makes_clusters(lab)
    for step in (scene.step, scene.trace.length - 1):
        if LabClustering(lab_named(lab), replace(scene, step=step), 0).has_clusters:
            return replace(scene, step=step, selection=())
    raise InputError("No point is in a cluster, so there is nothing to report.")


def _data(data: Dataset) -> Iterator[Text]:
    if data.is_matrix:
        yield Text(f"The distances between {counted(len(data), 'object')}.")
    else:
        yield Text(f"{counted(len(data), 'row')}, clustered by {listed(data.columns, _MOST_NAMED_COLUMNS)}.")
    if data.skipped:
        yield Text(f"Left out for a missing value: {counted(data.skipped, 'row')}.")
    if data.sample is not None:
        yield Text(f"They are a random sample from {len(data.complete_rows):,} rows.")
    yield Text(f"Preparation: {' · '.join(preparation_steps(data, _MOST_NAMED_COLUMNS)) or 'none'}")


def _checks(subject: Subject) -> Iterator[Content]:
    is_final = subject.clustering.is_final
    yield from verdict(subject.clustering, with_reruns=is_final)
    yield from scores(subject, with_reruns=is_final)
    if not is_final:
        yield note("Stability and uniform data are checked only for the clusters at the end of the run.")
    if plot := silhouette_plot(subject):
        yield Illustration(plot, max(260, round(plot.least) + 50), "The silhouette of each point, by cluster")


def _sections(lab: str, subject: Subject, frame: Frame, against: str | None) -> Iterator[tuple[str, Sequence[Content]]]:
    clustering = subject.clustering
    data, scene = clustering.data, clustering.scene
    settings = settings_in_words(clustering.lab, scene.settings, frame.values, scene.seed)
    method = [Text(" · ".join([LAB_TITLES[lab], *settings]))]
    if not clustering.is_final:
        method.append(Text(f"These are the clusters at step {scene.step:,}, before the end of the run.", "warn"))
    yield "Data and method", [*_data(data), *method, *([note(data.table.credit)] if data.table.credit else [])]
    yield "Clusters", [Illustration(frame.stage, 400, "The points, by cluster"), *summary(subject)]
    if clustering.profile.columns:
        yield "Profile", profile_table(subject)
    if column := against or clustering.profile.closest_category(data):
        try:
            yield "Confusion table", confusion_table(subject, column)
        except TooManyLevels as error:
            yield "Confusion table", [note(str(error))]
    yield "Checks", list(_checks(subject))
    if plot := heat_map(subject):
        yield "Dendrogram", [Illustration(plot, max(340, round(plot.least) + 80), "The dendrogram over a heat map")]


def report_of(lab: str, scene: Scene[Any, Any], annotations: Annotations, against: str | None = None) -> Report:
    """against: the column of the confusion table, if not the known classes or else the first category."""
    scene = scene_to_report(lab, scene)
    frame = annotated_frame(lab, scene, annotations)[0]
    clustering = LabClustering(lab_named(lab), scene, _MOST_CLUSTERS, frame.stage)
    subject = Subject(clustering, names_of(annotations.names, scene.data, clustering.labels))
    title = f"{counted(clustering.count, 'cluster')} in {scene.data.table.title}"
    return Report(title, list(_sections(lab, subject, frame, against)))
