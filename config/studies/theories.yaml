study:
  title: Three theories of time
  summary: >-
    Learned rates, a fixed reservoir and recurrence tuned by reward meet the same procedures, with
    LeT's chain of states, and their units are compared with striatal neurons.
  finding: >-
    To tell the three theories apart, train for a long time at two intervals and look at the units.
    A reservoir's units keep their pace, while those of Hopson's net and of the reward-tuned rate
    net slow down nearly in proportion; Hopson's climb towards the food, and the rate net's fade
    from the cue. None of the three rescales within a few dozen rewards, as the striatal neurons of
    Mello, Soares and Paton do, and only LeT's chain of states, whose pace is defined to follow
    the food, does so.
  rests_on:
    units_rescale_after_training_reservoir: differs
    units_rescale_after_training_rate_net: reproduced
    timing_net_units_climb: reproduced
    rate_net_units_fade: reproduced
    units_rescale_in_blocks_reservoir: differs
    units_rescale_in_blocks_rate_net: differs
    units_rescale_in_blocks_let: reproduced
  picture: theories_story
  result: units_rescale_after_training
  departure: units_rescale_in_blocks
  tuned: []

experiments:
  # Every model has its defaults. None was tuned for this study.
  theories_peak:
    model: &models [timing_net, reservoir, rate_net, let]
    protocol: peak
    set: {record_activations: true}
    grid: {interval: [15, 30, 60, 120]}
    replicates: 8
    quick: {set: {trials: 100}, grid: {interval: [15, 30]}, replicates: 2}
  # The timing net cannot take food as the start of an interval, so it gets its usual pause. The
  # other three start afresh in each trial, and a pause changes nothing for them.
  theories_serial:
    model: *models
    protocol: serial_intervals
    set: {record_activations: true, pause: 80}
    grid: {interval: &serial [12, 24, 36, 48, 60]}
    replicates: 24
    quick: {set: {rounds: 2}, grid: {interval: [12, 60]}, replicates: 2}

  # Controls.
  theories_unlearned:
    model: rate_net
    protocol: serial_intervals
    set: {record_activations: true, learning_rate: 0, rounds: 2}
    grid: {interval: *serial}
    replicates: 8
    quick: skip
  theories_deaf:
    model: reservoir
    protocol: serial_intervals
    set: {record_activations: true, cue_amplitude: 0, gain: 0, time_constant_ms: 10, size: 50, rounds: 2}
    grid: {interval: [12, 60]}
    replicates: 8
    quick: skip

figures:
  theories_peak_units:
    kind: theories.units
    experiment: theories_peak
    title: Units and behaviour after long training at one interval
    caption: >-
      The peak procedure. Each heat map shows a model's units in late probes, after training at one
      interval; the dashed line is the time of food. The bottom row is the response in those probes.
  theories_serial_units:
    kind: theories.units
    experiment: theories_serial
    title: Units and behaviour when the interval changes in blocks
    caption: >-
      Mello, Soares and Paton's serial fixed intervals, in which the interval changes every 18 to 40
      rewards. The heat maps show one subject's units in the later half of each kind of block. The
      rats' striatal neurons fired in turn, and their sequence stretched to fill each interval.
  theories_story:
    kind: panels
    layout: [[trained, blocks], [codes]]
    heights: [1.5, 1]
    panels:
      trained: {kind: theories.stretch, experiment: theories_peak}
      blocks: {kind: theories.stretch, experiment: theories_serial}
      codes: {kind: theories.codes, experiment: theories_peak}
    headings:
      trained: After long training at one interval
      blocks: Within blocks of 18 to 40 rewards
      codes: The kind of activity, after long training
    title: What tells the theories apart
    caption: >-
      (a, b) How many times slower the units' activity is than at the shortest interval. (c) Whether
      the units fire in turn, how many independent time courses they have, and when the typical unit
      is most active.

# What we expected was written before the study was first run.
claims:
  units_rescale_after_training:
    says: After long training, the units rescale with the interval.
    basis: prediction
    test: units_rescale
    reads: theories_peak
    control: &unlearned {name: A rate net that does not learn, reads: theories_unlearned}
    figure: theories_peak_units
    over:
      model:
        timing_net:
          says: After long training, the timing net's units rescale with the interval. We expected so.
          basis: tuned  # its defaults were chosen for a scalar response over these intervals
        reservoir:
          says: After long training, the reservoir's units rescale with the interval. We expected not, since only its readout learns.
        rate_net:
          says: After long training, the rate net's units rescale with the interval. We expected so.
        let:
          says: After long training, LeT's states rescale with the interval. Its pace is defined to.
          basis: built_in
  units_rescale_in_blocks:
    says: The units rescale within a block, as striatal neurons do.
    source: &mello Mello, Soares and Paton 2015
    origin: cited
    basis: prediction
    test: units_rescale
    reads: theories_serial
    control: *unlearned
    figure: theories_serial_units
    over:
      model:
        timing_net:
          says: The timing net's units rescale within a block, as striatal neurons do. We expected not, since it learns slowly.
        reservoir:
          says: The reservoir's units rescale within a block, as striatal neurons do. We expected not.
        rate_net:
          says: The rate net's units rescale within a block, as striatal neurons do. We expected not, since it learns slowly.
        let:
          says: LeT's states rescale within a block, as striatal neurons do. We expected so, if narrowly.
  units_keep_their_order:
    says: The units have an order in time, and keep it across intervals.
    source: *mello
    origin: cited
    basis: prediction
    test: units_keep_their_order
    reads: theories_serial
    control: &deaf {name: Noisy units that do not hear the cue, reads: theories_deaf}
    figure: theories_serial_units
    over:
      model:
        timing_net:
          says: The timing net's units have an order in time, and keep it across intervals, as striatal neurons do. We expected so.
        reservoir:
          says: The reservoir's units have an order in time, and keep it across intervals, as striatal neurons do. We expected so.
        rate_net:
          says: The rate net's units have an order in time, and keep it across intervals, as striatal neurons do. We expected not, since they decay together.
        let:
          says: LeT's states have an order in time, and keep it across intervals, as striatal neurons do. They are a chain.
          basis: built_in
  units_widen:
    says: Units that peak later are wider.
    source: *mello
    origin: cited
    basis: prediction
    test: units_widen
    reads: theories_serial
    control: *deaf
    figure: theories_serial_units
    over:
      model:
        timing_net:
          says: The timing net's units are wider the later they peak, as striatal neurons are. We expected not, since they only ramp.
        reservoir:
          says: The reservoir's units are wider the later they peak, as striatal neurons are. We expected so.
        rate_net:
          says: The rate net's units are wider the later they peak, as striatal neurons are. We expected not, since they peak together.
        let:
          says: LeT's states are wider the later they peak, as striatal neurons are. Its Poisson terms must be.
          basis: built_in
  centres_move_without_rescaling:
    says: >-
      The reservoir's units give the rats' ratios of the centres of mass, though they cannot rescale.
      A flat unit gives nearly the same, so those ratios alone do not show rescaling. We expected so.
    basis: prediction
    test: centres_move_as_in_striatum
    reads: {experiment: theories_serial, at: {model: reservoir}}
    control: {name: Units that fall silent at a fixed time, reads: theories_unlearned}
    figure: theories_serial_units
  timing_net_units_climb:
    says: The timing net's typical unit is most active in the last quarter of the interval. We expected so.
    basis: prediction
    test: units_peak_between
    options: {earliest: 0.75, latest: 1.01}
    reads: {experiment: theories_peak, at: {model: timing_net}}
    control: {name: The rate net, reads: {experiment: theories_peak, at: {model: rate_net}}}
    figure: theories_story
  rate_net_units_fade:
    says: The rate net's typical unit is most active in the first quarter of the interval, as its cue ends.
    basis: built_in
    test: units_peak_between
    options: {earliest: 0, latest: 0.25}
    reads: {experiment: theories_peak, at: {model: rate_net}}
    control: {name: The timing net, reads: {experiment: theories_peak, at: {model: timing_net}}}
    figure: theories_story
