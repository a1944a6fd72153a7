# Figures that a strategy reports of itself, for the results.
MessageHeader header
string[] names
float64[] values
