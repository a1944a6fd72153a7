# Three quadcopters with cameras and 25 minutes of battery search 2 km square for 40 minutes.
duration_s: 2400
strategy: lawnmower
world: {kind: camps, wind_mps: [3, 0]}
area: {size_m: 2000}
team:
  kind: multirotor
  count: 3
  altitude_m: 80
  home_m: [-900, -900]
  endurance_s: 1500
sensor:
  kind: camera
  fov_deg: [70, 50]
