"""The kinds of search. Each resolves its scenario, wires its graph, scores a run and describes its scene."""
