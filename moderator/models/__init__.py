from moderator.models.circles import Circle, ComfortFeedback, Line, Member
from moderator.models.themes import Theme

__all__ = ["Circle", "ComfortFeedback", "Line", "Member", "Theme"]
