"""The moderator's mind. It keeps nothing between calls: everything is derived from the `Circle` that it is given.

    state        Circle, Theme, Member, Companion, Line: what to load from the database
    turns        Assessment, Engagement, Hook: what to store with a resident's line (`as_json`, `from_json`)
    moves        Move, Reasoning, Request: what to store with an AI line (`as_json`, `from_json`)
    assessing    assess(text, hearing, circle, speaker) -> Assessment
    strategy     decide(circle, request=Request(), embedder=None) -> Move, whose text has passed `review`
    improving    await improve(circle, move, model, deadline) -> Generation; with no `.text`, say `move.text`
                 await reassess(text, assessment, model, deadline) -> Assessment; the same one if the model fails
    summaries    summarise(circle) -> tuple[Summary, ...], one a resident, during the circle or after it
    themes       starter_themes() -> tuple[Theme, ...]; theme_faults(theme) -> list[str], empty if fit for use
    companions   companions_for(resident_names, count) -> tuple[Companion, ...]

The loop: screen a resident's words, `assess` them and store the line; call `decide`. If `move.waits`, call it again
after `move.wait_seconds`, or sooner if anything happens. Otherwise store an AI line with the move, and call it again.
The circle is over once `move.ends`. Silence and unanswered invitations need no row: they are read from the times.
"""
