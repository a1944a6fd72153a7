"""Scenes as pictures: run.png, the replay's animation and its page."""
