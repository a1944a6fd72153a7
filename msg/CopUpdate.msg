# A UAV's part of the common operating picture. Updates merge in any order, and any number of times.
MessageHeader header
Flight flight
Tracks tracks
HeatPatch[] patches  # those that just changed, and a few older ones again
bool searching  # false while paused or handed back
