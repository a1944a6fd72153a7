# What the planner has to say. With no routes or finds, it shows that the link is up.
MessageHeader header
SearchRoute[] routes  # those that their UAVs have yet to report
Sighting[] finds
