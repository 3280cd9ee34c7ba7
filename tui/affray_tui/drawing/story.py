"""Draws a recap."""

from affray.views.past import Story
from affray_tui.drawing.blocks import heading, paragraph
from affray_tui.drawing.row import Row


def story_rows(story: Story, width: int) -> list[Row]:
    rows = [heading(story.title, width), *paragraph(story.outcome, width, "strong")]
    for moment in story.moments:
        when, _, text = moment.partition(": ")
        rows += Row(f" {when}: ", "note").add(text).wrapped(width - 1, 3)
    if story.afterward:
        rows += [Row(), *paragraph(" ".join(story.afterward), width)]
    return [*rows, Row()]
