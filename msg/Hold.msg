# The operator has paused the search, or resumed it. The services /pause and /resume send it.
MessageHeader header
bool paused
