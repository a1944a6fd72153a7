# What the source controller believes, for people to look at and for the results.

MessageHeader header
SourceEstimate[] sources  # the target first
string verdict  # what the team claims once it has finished: "found", "none" or "unsure"
bool fits  # false if the model does not explain the readings
