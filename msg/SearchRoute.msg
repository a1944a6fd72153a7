# Corners for one UAV to fly through. A later route replaces an earlier one.
string vehicle
float64 stamp_s  # mission time at which it was planned
float64[] corners_m  # x, y of each
bool lasts  # it is taken up again after a change of battery
bool lands  # at its end the UAV changes its battery
