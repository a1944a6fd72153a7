# One order of the operator. Fields that its kind does not use are 0 or empty.
float64 at_s  # mission time from which it holds
int64 number  # counted from 1, refused orders included
string kind  # look, likely, cleared, no-fly, lift, recall, release, confirm or dismiss; or done, which ends a look
string vehicle
float64 x_m
float64 y_m
float64 radius_m
float64 probability  # that a mark is right
float64 stay_s  # over the place of a look
float64[] corners_m  # x, y of each corner of a zone
