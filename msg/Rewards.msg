# Everything that a planner needs.
MessageHeader header
VehicleFlight[] team  # the UAVs that are searching, where they should be at the stamp
RewardWindow[] windows
