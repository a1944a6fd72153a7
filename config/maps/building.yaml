# Offices along a corridor, and a store with racks: 24 x 16 m, with doors 0.9 m wide.
image: building.png
mode: trinary
resolution: 0.05
origin: [0.0, 0.0, 0]
negate: 0
occupied_thresh: 0.65
free_thresh: 0.196
