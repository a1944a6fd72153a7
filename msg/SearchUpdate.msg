# A UAV's part of the common operating picture of a search for a person. Updates merge in any order.
MessageHeader header
Flight flight
LookPatch[] patches  # the newest, and a few older ones again
Sighting[] sightings  # the finds that it knows of, and the sightings that it is to look at again
bool is_out  # it is free to search
bool is_home  # it has been handed back at home
int64 battery  # counted from 1
float64 left_s  # until it must have landed, or the mission ends
float64 route_s  # the stamp of the last route that reached it, or -1
float64 route_left_m  # of that route; 0 once it is done or dropped
