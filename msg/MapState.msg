# What the reward map has learned.
HeatPatch[] patches
SparseArray[] model  # what the strategy's reward model saves, if anything
