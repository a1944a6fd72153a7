"""The nodes that stand between the graph and real vehicles."""
