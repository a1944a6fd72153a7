# Three quadcopters with cameras look for a lost hiker for two hours, in 6 km of made-up hills and trails.
# With subject.last_seen, the same team searches a real place.
format: 1
job: find
name: hiker
strategy: rescue
duration_s: 7200
step_s: 2
world:
  kind: hills
  subject:  # goes a little farther than the searchers think, and keeps less to the trails
    distances_km: [0.7, 1.9, 3.5, 10.5]
    feature_share: 0.6
area:
  size_m: 6000
team:
  kind: multirotor
  count: 3
  altitude_m: 60
  separation_m: 10
  endurance_s: 1500
sensor:
  kind: camera
  width_px: 3840
  target_size_m: 0.75
  detection_probability: 0.9
  false_alarms: 0.0005
