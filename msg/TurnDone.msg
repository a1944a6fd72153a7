# Lockstep: the answer to a Turn.
string node
uint64[] sent  # messages that this node has sent so far on each topic
