"""Messages about training, evaluating and finding groups."""

from kbshell.presentation.language import later
from kbshell.presentation.messages.entry import Wording

SENTENCES: dict[str, Wording] = {
    "bad_points": later("Give a list of equally long numeric points."),
    "bad_examples": later("Give a list of equally long numeric points, and a category number for each."),
    "bad_example_values": later("Categories are numbered from 0, and points must be finite."),
    "nothing_to_evaluate": later("There are no references or cases to evaluate on. Give a labelled table with --test."),
    "unclear_grouping": later(
        "Choose one of threshold, maximin, k-means and birth-and-death, with its own parameter, not negative."
    ),
    "nothing_to_group": later("There are no answer sets to group. Give a table with more."),
    "one_to_group": later("There is only one answer set to group. Give a table with more."),
    "threshold_too_small": later("That makes more than {most} groups. Use a larger threshold."),
    "fraction_too_small": later("That makes more than {most} groups. Use a larger fraction, such as 0.8."),
    "bad_group_count": later("The number of groups must be from 1 to {most}."),
    "no_starts": later("K-means needs the number of groups (-k), or the rows to start from (--starts)."),
    "bad_start": later("There are no answers in row {row} to start from."),
}
