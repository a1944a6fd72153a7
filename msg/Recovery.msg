# The planner's answer to a reward map that has just started, with the stamp of its request.
MessageHeader header
MapState state  # that of the latest checkpoint; empty at the start of a mission
