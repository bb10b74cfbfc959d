datasets:
  rats:
    file: data/*.txt
    subjects_are: rats
    medpc:
      array: C                  # in it, 633.100 is the event .100 at tick 633
      seconds_per_tick: 0.1
      interval_s: 30
      response: .100
      food_trial: .500          # the code that starts a trial with food
      probe: .530               # and a probe, which is a long trial without food
      trial_end: .300
    condition: {saline: 1-3, drug: 4-6}    # their sessions
    measuring: {bin_s: 2}
figures:
  curves: {kind: animals.compare, dataset: rats}
  starts: {kind: animals.differences, dataset: rats, measures: start}
  figure_1: {kind: panels, layout: [[curves, starts]]}
claims:
  drug_delays_starts:
    says: Rats start to respond later under the drug.
    basis: prediction
    reads: rats
    test: levels_differ
    options: {measure: start, first: saline, second: drug}
