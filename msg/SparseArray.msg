# An array, flattened and without its zeros.
string name
int64 size
int64[] indices
float64[] values
