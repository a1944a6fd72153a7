# What the source controller believes, for people to look at and for the results.

MessageHeader header
SourceEstimate[] sources  # the target first
