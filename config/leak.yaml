# Two ground robots follow rare whiffs of gas to a leak, in a field with a west wind.
format: 1
job: source
name: leak
strategy: infotaxis-space-aware
duration_s: 900
area:
  size_m: [80, 40]
field:
  kind: gas
  wind_mps: [2, 0]
team:
  count: 2
  speed_mps: 1.0
  radius_m: 0.2
stop:
  radius_m: 2.0
