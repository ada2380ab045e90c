"""What the Clusters view can show, and the figure for each."""

from dataclasses import dataclass

from explorer.description.columns import TooManyLevels
from explorer.description.figures.checks import scores, silhouette_plot, verdict
from explorer.description.figures.confusion import confusion_table
from explorer.description.figures.heat_map import heat_map
from explorer.description.figures.profile import distribution, profile_table
from explorer.description.figures.subject import Subject, link
from explorer.description.figures.summary import summary
from explorer.description.keys import DISTRIBUTION, GO_TO_END
from explorer.description.profile import NumberProfile
from explorer.labs.shared.plots import remark
from explorer.model.frame import Figure, Page, Split
from explorer.model.prose import Block, Text, note

# With more points than this, a summary is shown before its members have been found.
_QUICK_POINTS = 2_000

TOPICS = {
    "Summary": "Each cluster's name, what sets it apart, and its most typical and most doubtful members",
    "Profile": "Each column's mean or commonest level in each cluster",
    "Confusion": "The clusters against the levels of a column",
    "Checks": "Silhouettes, stability, and the score of data with no structure",
    "Heat map": "The dendrogram over the values of its rows",
}


@dataclass(frozen=True)
class Choice:
    """column: the one whose distribution is open. against: the one for the confusion table, if one was chosen."""

    topic: str = "Summary"
    column: str | None = None
    against: str | None = None


def _confusion(subject: Subject, column: str | None) -> list[Block]:
    if column is None:
        return [note("Choose a column to compare the clusters with.")]
    try:
        return confusion_table(subject, column)
    except TooManyLevels as error:
        return [Text(str(error), "warn")]


def _profile(subject: Subject, name: str | None) -> Figure:
    column = next((column for column in subject.clustering.profile.columns if column.name == name), None)
    if column is None:
        return Page(profile_table(subject))
    if isinstance(column, NumberProfile):
        opened: Figure = distribution(subject, column)
    else:
        opened = Page([link("Back to the profile", (*DISTRIBUTION, None)), *_confusion(subject, column.name)])
    if not subject.wide:
        return opened
    return Split("column", [Page(profile_table(subject)), opened], [0, 1])


def _checks(subject: Subject, *, with_reruns: bool) -> Figure:
    heading = verdict(subject.clustering, with_reruns=with_reruns)
    if not subject.clustering.is_final:
        heading += [note("Stability and uniform data are checked at the end."), link("Go to the end", GO_TO_END)]
    elif not with_reruns:
        heading.append(note("Running again on resampled rows and on uniform data…"))
    table = scores(subject, with_reruns=with_reruns)
    if (plot := silhouette_plot(subject)) is None:
        return Page([*heading, *table])
    if subject.wide:
        return Split("row", [Page([*heading, *table]), plot], [2, 3])
    return Split("column", [Page(heading), plot, Page(table)], [0, 1, 0])


def _summary(subject: Subject, *, whole: bool) -> Figure:
    has_room_for_profile = subject.wide and subject.clustering.profile.columns
    profile = [Text("Profile", bold=True), *profile_table(subject)] if has_room_for_profile else []
    return Page([*summary(subject, with_members=whole), *profile])


def _without_clusters(subject: Subject) -> Figure:
    if subject.clustering.scene.at_end:
        return remark("No point is in a cluster, so there is nothing to describe.")
    return Page([Text("There are no clusters yet at this step.", "muted"), link("Go to the end", GO_TO_END)])


def figure_for(subject: Subject, choice: Choice, *, whole: bool = True) -> Figure:
    """whole: with its slowest parts too."""
    clustering = subject.clustering
    if choice.topic == "Heat map":
        return heat_map(subject) or Page([note("A dendrogram needs two points or more.")])
    if not clustering.has_clusters:
        return _without_clusters(subject)
    match choice.topic:
        case "Profile":
            return _profile(subject, choice.column)
        case "Confusion":
            return Page(_confusion(subject, choice.against or clustering.profile.closest_category(clustering.data)))
        case "Checks":
            return _checks(subject, with_reruns=whole and clustering.is_final)
    return _summary(subject, whole=whole)


def needs_draft(choice: Choice, points: int) -> bool:
    """Whether the whole figure is so slow that the rest of it should be shown first."""
    return choice.topic == "Checks" or (choice.topic == "Summary" and points > _QUICK_POINTS)
