# On the wall clock: a node is up, and this is when it holds that the mission began.
string node
bool ready
int64 start_ns  # since 1970, or 0 before the start
