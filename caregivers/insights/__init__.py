"""Turning counts into the charts and findings of the Insights pages."""
