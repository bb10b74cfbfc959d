"""A user's study, with one of everything."""

STUDY = """\
experiments:
  taught: {model: timing_net, protocol: peak, grid: {interval: [12, 30]}, replicates: 16}
  untaught:
    model: timing_net
    protocol: peak
    set: {frozen_layer: both, trials: 7}
    grid: {interval: [12, 30]}
    quick: skip
figures:
  both: {kind: measure, experiment: taught, measure: peak_time}
claims:
  timely:
    says: It peaks on time.
    basis: prediction
    test: late_at_short_intervals
    reads: {experiment: taught, at: {interval: [12, 30]}}
    control: {name: No learning, reads: untaught}
    figure: both
"""
