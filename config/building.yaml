# Two ground robots with Geiger counters look for a radiation source in a building of 24 x 16 m.
format: 1
job: source
name: building
strategy: bayes
area:
  file: maps/building.yaml
field:
  kind: radiation
team:
  count: 2
