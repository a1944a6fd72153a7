# Four ground robots look for the brightest of four lights over a unit square.
format: 1
job: source
name: illumination
strategy: dhp
field:
  sources: 4
team:
  count: 4
sensor:
  noise: 0.0
