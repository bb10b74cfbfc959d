# A Lens network on an example file. The file is looked up beside this one.
#   timingnets run lens_sequence.yaml
experiments:
  my_sequence:
    model: lens_net
    protocol: examples
    set:
      examples: sequence.ex
      type: continuous
      intervals: 10
      rounding: up # as the Lens program does
      groups:
        - {name: in, size: 2, kind: input}
        - {name: hidden, size: 10}
        - {name: out, size: 1, kind: output}
      projections: [in -> hidden, hidden -> hidden, hidden -> out]
      train_group_crit: 0.1
      updates: 3000
    grid: {ticks_per_interval: [2, 4, 8]}
    replicates: 8

figures:
  my_learning: {kind: curves, experiment: my_sequence, variable: training_error, log: y}
  my_timelines: {kind: lens.timeline, experiment: my_sequence}
