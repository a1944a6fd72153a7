# Two UAVs over town traffic: about 181 cars on a schematic of Chatsworth, California.
format: 1
job: uav
name: chatsworth
strategy: gp
world:
  kind: chatsworth
