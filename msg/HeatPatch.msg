# All that one observer has counted in one square of 8 x 8 cells. A later patch replaces an earlier one.
string observer  # a vehicle, and the mission time at which it began to count
int64 tile  # numbered row by row from the south-west
float64 stamp_s  # mission time of the last look
int64[] tallies  # 3 x 8 x 8: looks, sum of counts, sum of squared counts
float64[] seen_s  # 8 x 8: mission time at which each cell was last seen, or -1e9
float32[] sensing  # 3 x 8 x 8, summed over the looks: seconds in view, chance of a miss, expected false alarms
