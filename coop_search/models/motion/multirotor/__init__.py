"""A multirotor: how it speeds up and leans, how it brakes for the fence and for slopes, and its guidance."""
