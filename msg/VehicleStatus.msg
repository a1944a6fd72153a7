# What a vehicle tells the operator, when its state changes and every few seconds.
MessageHeader header
string state  # such as "searching" or "handed back: low battery"
float64 charge  # from 0 to 1; negative if it has no battery reading
