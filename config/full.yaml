# Work that is too long for the default run: snakemake --configfile config/full.yaml
experiments:
  innate_all_intervals:
    model: innate_net
    protocol: timing
    set: {sample_ms: 20}
    grid:
      interval_ms: [250, 500, 1000, 2000, 3000, 4000, 5000, 6000, 7000, 8000]
      recurrent_trials: [0, 20]
    replicates: 10
  # The study rivals: every fit at full effort, and the other nets in the battery, unfitted.
  rivals_fitted:
    set: &full_fit
      {seconds_per_step: 1, training_trials: 500, candidates: 96, descents: 2, nets: 2, folds: 8, test_nets: 16}
  rivals_nets_fitted:
    set: *full_fit
  battery_other_nets:
    model: timing_net
    protocol: battery
    grid: {scaling: [multi_rate, slow_nodes, adaptive_delays, proportional_learning]}

figures:
  innate_full_capacity:
    kind: laje2013.capacity
    experiment: innate_all_intervals
    title: "After Vitay's Fig 3, at all of its intervals"
    caption: >-
      The squared correlation of output and target, with and without innate training, beside the
      values read from Vitay's plot.
