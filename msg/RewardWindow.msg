# Layers of a rectangle of the grid. For the paper's strategies they are reward ceilings and present rewards.
int64 first_row
int64 first_column
int64 rows
int64 columns
float64[] values  # layers x rows x columns
