"""The search for a lost person: the belief, the second looks, and the strategies."""
