# What a detector found in one picture, stamped when that was taken. Send one even if it holds nothing.
MessageHeader header
float64[] boxes_px  # middle x, middle y, width, height of each box; from the top left, with y down
