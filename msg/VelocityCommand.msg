# The velocity over the ground for a multirotor to hold until the next command. Its nose turns the same way.
MessageHeader header
float64 east_mps
float64 north_mps
float64 z_m  # the height to reach by the next step, as the odometry counts it
bool handing_back  # the UAV has left the search and hovers until its pilot takes over
string reason  # why the UAV is not searching, in words for its pilot; empty while it searches
