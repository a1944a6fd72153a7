# From the reward map to the planner, which keeps the latest.
MessageHeader header
MapState state
bool recovering  # true while the reward map waits for a Recovery; the state is then empty
