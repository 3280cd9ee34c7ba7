"""Affray's full-screen app. It draws views, sends commands, and knows no rule set. The whole package is private."""
