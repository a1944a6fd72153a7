# A stretch of up to 32 looks from one observer's log. A later patch of the same stretch replaces an earlier one.
string observer  # a vehicle, and the mission time at which it began to look
int64 tile  # the number of the stretch, from 0
float64 stamp_s  # mission time of the last look
string vehicle
float64[] looks  # 7 for each: its mission time, and the fields of a View
