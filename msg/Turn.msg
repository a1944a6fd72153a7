# Lockstep: run your tasks of this stage, once you have heard every message sent so far.
uint32 step
uint8 stage
uint64[] sent  # messages so far on each topic of the graph, in the order of their names
