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
  # The study rivals: every fit of the scoreboard again, and the other nets in the battery.
  scoreboard_extended: &refit {set: {refit: true}}
  scoreboard_rivals: *refit
  scoreboard_ablations: *refit
  learning_alone: *refit
  battery_other_nets:
    model: timing_net
    protocol: battery
    grid: {scaling: [multi_rate, slow_nodes, adaptive_delays, proportional_learning]}
  # The study consolidation: finer grids and more runs for the figures that no claim reads.
  consolidation_spiking_overlap_controls: {replicates: 8}
  consolidation_rate_reversal: {replicates: 8}
  consolidation_spiking_reversal: {replicates: 8}
  consolidation_rate_trace: &finer_traces
    grid: {trace_ms: [62.5, 90, 125, 180, 250, 350, 500, 1000]}
    replicates: 8
  consolidation_spiking_trace: *finer_traces
  consolidation_rate_learning_rate:
    grid: {learning_rate: [0.06, 0.2, 0.6, 1, 1.8, 3, 6]}
    replicates: 8
  consolidation_spiking_learning_rate:
    grid: {learning_rate: [1.25e-4, 2.5e-4, 5e-4, 1e-3, 2e-3, 4e-3, 8e-3]}
    replicates: 8
  consolidation_rate_noise:
    grid: {noise: [0, 0.01, 0.03, 0.06, 0.1]}
    replicates: 8
  consolidation_spiking_noise:
    grid: {background_hz: [0, 20, 40, 60, 80]}
    replicates: 8

figures:
  innate_full_capacity:
    kind: laje2013.capacity
    experiment: innate_all_intervals
    title: "After Vitay's Fig 3, at all of its intervals"
    caption: >-
      The squared correlation of output and target, with and without innate training, beside the
      values read from Vitay's plot.
