# The bank to hold until the next command.
MessageHeader header
float64 bank_rad  # positive lowers the right wing (REP 103)
float64 z_m  # the height to reach by the next step, as the odometry counts it
bool handing_back  # the UAV has left the search and loiters until its pilot takes over
string reason  # why the UAV is not searching, in words for its pilot; empty while it searches
