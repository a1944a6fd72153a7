# Two UAVs over empty country that hides two camps of ten targets.
format: 1
job: uav
name: sparse
strategy: gp
world:
  kind: camps
