# The team has decided to stop.
MessageHeader header
