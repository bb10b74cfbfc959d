study:
  title: Hopson's timing net
  summary: >-
    A three-layer net learns when food comes, with no clock. We did not have the chapter's
    equations, so we judge each statement under two readings of its nodes: near-critical ones,
    which are the default, and leaky ones.
  result: net_is_scalar
  departure: net_is_nearly_static
  tuned: [{loop_gain: [1.105, 1.125]}, hidden_gain, output_gain, input_learning, food_duration, trials, pause]
  unclaimed:
    - says: The net has three layers, with a time marker and a background as its inputs.
      source: Hopson 2003, Fig 2.3 and section 2.3.4
      because: >-
        It describes the net, which fig2_03_layers draws. The figure no_background shows what the
        background adds.
    - says: The equations of activation and of learning.
      source: Hopson 2003, Figs 2.4 and 2.5
      because: We did not have them. Ours are tested against plain transcriptions.
    - says: Peak curves for several values of each learning constant.
      source: Hopson 2003, Figs 2.10 and 2.11
      because: >-
        We have neither the images nor any statement about them, so there is nothing to test. Both
        sweeps are drawn.
    - says: Animals' timing is not strictly scalar, and every model of timing has a way to scale.
      source: Hopson 2003, the text around Fig 2.23
      because: These are statements about other work.
    - says: >-
        Ten steps a second would hide the failure at short intervals, but 30 s would then be out of
        range.
      source: Hopson 2003, the text around Fig 2.24
      because: It is a change of units. The ceiling's claims cover 300 steps.
    - says: The ceiling arises because the rule cannot adjust very small weights.
      source: Hopson 2003, the text around Fig 2.24
      because: >-
        It is offered as a guess. The study of remedies tests what follows from it, that preset
        weights go further.
    - says: Variation in the curve's shape does not scale, since the curve is static.
      source: Hopson 2003, section 2.4.3.5
      because: It follows from the claim that the curve is static, which is judged.

experiments:
  standard_net:
    model: timing_net
    protocol: peak
    set: {record_activations: true}
    grid: {nodes: [critical, leaky], interval: [30, 60]}
    replicates: 32
    quick: {replicates: 4, set: {trials: 200}}
  # The chapter's curves are means of five runs. Those are too noisy to judge, so we take more.
  hidden_size:
    model: timing_net
    protocol: peak
    grid: {nodes: [critical, leaky], hidden_size: [2, 5, 10, 20, 50]}
    replicates: 32
    quick: {replicates: 4, set: {trials: 200}}
  hidden_size_many:
    model: timing_net
    protocol: peak
    grid: {nodes: [critical, leaky], hidden_size: [2, 5, 10, 20, 50]}
    replicates: 128
    quick: skip
  input_weight_range:
    model: timing_net
    protocol: peak
    grid:
      nodes: [critical, leaky]
      input_weight_range: [[-0.002, 0.003], [-0.01, 0.015], [-0.02, 0.03], [-0.04, 0.06], [-0.2, 0.3]]
    replicates: 32
    quick: {replicates: 4, set: {trials: 200}}
  output_weight_range:
    model: timing_net
    protocol: peak
    grid:
      nodes: [critical, leaky]
      output_weight_range: [[-0.004, 0.006], [-0.02, 0.03], [-0.04, 0.06], [-0.08, 0.12], [-0.4, 0.6]]
    replicates: 32
    quick: {replicates: 4, set: {trials: 200}}
  decay:
    model: timing_net
    protocol: peak
    grid: {nodes: [critical, leaky], decay: [0.8, 0.9, 0.935, 0.97, 1]}
    replicates: 32
    quick: {replicates: 4, set: {trials: 200}}
  extinction_rate:
    model: timing_net
    protocol: peak
    grid: {nodes: [critical, leaky], extinction_rate: [0.001, 0.003, 0.01, 0.03, 0.1]}
    replicates: 32
    quick: {replicates: 4, set: {trials: 200}}
  food_rate:
    model: timing_net
    protocol: peak
    grid: {nodes: [critical, leaky], food_rate: [0.01, 0.03, 0.1, 0.3, 1]}
    replicates: 32
    quick: {replicates: 4, set: {trials: 200}}
  scalar_range:
    model: timing_net
    protocol: peak
    set: {frozen_probe: true}
    grid: {nodes: [critical, leaky], interval: [12, 30, 60, 120]}
    replicates: 32
    quick: {replicates: 4, set: {trials: 200}}
  beyond_scalar_range:
    model: timing_net
    protocol: peak
    grid: {nodes: [critical, leaky], interval: [6, 60, 180]}
    replicates: 32
    quick: {replicates: 4, set: {trials: 200}}
  interval_range:
    model: timing_net
    protocol: peak
    grid: {nodes: [critical, leaky], interval: [6, 12, 16, 20, 30, 45, 60, 80, 100, 120]}
    replicates: 128
    quick: {replicates: 4, set: {trials: 200}}
  first_probe:
    model: timing_net
    protocol: peak
    set: {trials: 1, probe_fraction: 1, frozen_layer: both}
    grid:
      nodes: [critical, leaky]
      input_weight_range: [[-0.02, 0.03], [-0.025, 0.025]]
      output_weight_range: [[-0.04, 0.06], [-0.05, 0.05]]
    replicates: 256
    quick: {replicates: 16}
  training_length:
    model: timing_net
    protocol: peak
    grid:
      nodes: [critical, leaky]
      interval: [30, 60, 130, 180, 360]
      trials: [100, 1200, 1500, 3000, 6000]
    replicates: 32
    quick: {grid: {nodes: [critical, leaky], interval: [30, 60, 180], trials: [100, 1500]}, replicates: 4}
  frozen_layer:
    model: timing_net
    protocol: peak
    set: {frozen_probe: true}
    grid:
      nodes: [critical, leaky]
      frozen_layer: [none, input, output]
      interval: [12, 30, 60, 120]
    replicates: 16
    quick: {replicates: 4, set: {trials: 200}}
  learning_in_probes:
    model: timing_net
    protocol: peak
    grid: {nodes: [critical, leaky], learn_in_probes: [true, false], interval: [12, 60, 120]}
    replicates: 16
    quick: {replicates: 4, set: {trials: 200}}
  background:
    model: timing_net
    protocol: peak
    grid: {nodes: [critical, leaky], background: [true, false], interval: [12, 60, 120]}
    replicates: 16
    quick: {replicates: 4, set: {trials: 200}}
  equal_gain:
    model: timing_net
    protocol: peak
    set: {nodes: critical}
    grid: {hidden_size: [10, 50], output_gain: [0.16, 0.032]}
    replicates: 128
    quick: skip
  equal_gain_leaky:
    model: timing_net
    protocol: peak
    set: {nodes: leaky}
    grid: {hidden_size: [10, 50], output_gain: [150, 30]}
    replicates: 128
    quick: skip
  # The chapter's other procedures
  scaling_probes:
    model: timing_net
    protocol: single_trials
    grid: {nodes: [critical, leaky], interval: [20, 60, 120]}
    replicates: 96
    quick: {replicates: 4, set: {trials: 200}}
  scaling_acquisition:
    model: timing_net
    protocol: acquisition
    set: {fixed_intervals: 60}
    grid: {nodes: [critical, leaky], interval: [30, 60]}
    replicates: 64
    quick: {replicates: 8}
  # The chapter tests gaps after 100 trials, when our leaky nets have not yet learned the interval.
  scaling_gap:
    model: timing_net
    protocol: gap
    set: {interval: 30, training_trials: 1500}
    grid: {nodes: [critical, leaky], gap_start: [3, 7, 11, 15], gap_length: [3, 9, 15, 30]}
    replicates: 128
    quick: {replicates: 8, set: {training_trials: 200}}
  # Controls: models that a claim must reject
  net_without_limits:
    model: timing_net
    protocol: peak
    set: {scaling: learned_rates}
    grid: {interval: [6, 12, 180, 360], trials: [200, 400]}
    replicates: 16
    quick: skip
  told_its_width:
    model: timing_net
    protocol: peak
    set: {scaling: preset, trials: 10}
    grid: {hidden_size: [10, 20, 50]}
    replicates: 16
    quick: skip
  ten_more_trials:
    model: timing_net
    protocol: peak
    grid: {trials: [1500, 1510]}
    replicates: 16
    quick: skip
  probes_frozen:
    model: timing_net
    protocol: single_trials
    set: {frozen_layer: input}
    grid: {interval: [20, 60, 120]}
    replicates: 16
    quick: skip
  acquisition_untrained:
    model: timing_net
    protocol: acquisition
    set: {frozen_layer: both, interval: 30}
    grid: {nodes: [critical, leaky]}
    replicates: 32
    quick: skip
  stopped_clock:
    model: diffusion
    protocol: gap
    set: {interval: 30, gap_retention: 1, noise: 0, threshold_spread: 0, stop_threshold: 1.3}
    grid: {gap_start: [3, 7, 11, 15], gap_length: [3, 9, 15, 30]}
    replicates: 8
    quick: skip

figures:
  hopson2003_story:
    kind: panels
    layout:
      - [fig2_23_scalar_property, fig2_24_scalar_failure]
      - [peak_time_by_training, input_weights_by_interval]
      - [probes_by_previous_trial, fig2_06_hidden_size]
    panels:
      fig2_23_scalar_property: {y_label: Response / peak}
      fig2_24_scalar_failure: {y_label: Response / peak}
      probes_by_previous_trial: {at: {interval: 60}}
      fig2_06_hidden_size: {x_label: Time (steps), y_label: Response / peak}
    headings:
      fig2_23_scalar_property: Within the chapter's range
      fig2_24_scalar_failure: Late below, early above
      peak_time_by_training: The ceiling and training
      input_weights_by_interval: Weights and the interval
      probes_by_previous_trial: Not static
      fig2_06_hidden_size: More nodes, narrower curves
    title: Hopson's timing net under two readings of its nodes
    caption: >-
      (a) Critical nodes, which we tuned for it, give curves that superpose over the chapter's
      range, and leaky nodes do not. (b) Both distort outside that range. (c) Long training moves
      the ceiling of leaky nodes, and not that of critical ones. (d) The sum of a node's input
      weights shrinks with the interval. For critical nodes it collapses from about 60 to 100 steps,
      and most of those nets fall silent. (e) At 60 steps, a probe lowers the next peak, where the
      chapter has a static curve. (f) Curves at 60 steps, by the size of the hidden layer.
  fig2_03_layers:
    kind: timing_net.layers
    experiment: standard_net
    at: {nodes: critical, interval: 30}
    title: "After Fig 2.3: the layers and their activations"
    caption: >-
      One net with critical nodes, trained at 30 steps, and the activations that it reaches in a
      probe. Line widths are weights, scaled within each layer. Nodes rise or fall at different
      times, and the output reads their differences. Dashed lines mark the three moments above.
  fig2_06_hidden_size:
    kind: curves
    experiment: hidden_size
    normalise: true
    facet: nodes
    mark: interval
    band: sem
    title: "After Fig 2.6: hidden layer size"
    caption: >-
      The peak curve at an interval of 60 steps, for five sizes of the hidden layer. The heavy black
      line is the chapter's size. Each curve is divided by its peak; the nets of two critical nodes
      are nearly silent. The chapter averages five runs, which is too few to put our widths in
      order.
  fig2_07_input_weight_range:
    kind: curves
    experiment: input_weight_range
    legend_title: Initial weights
    facet: nodes
    mark: interval
    band: sem
    title: "After Fig 2.7: initial input-to-hidden weights"
    caption: >-
      The peak curve for several ranges of the initial input-to-hidden weights. The heavy black line
      is the chapter's range; the others are ours.
  fig2_08_output_weight_range:
    kind: curves
    experiment: output_weight_range
    legend_title: Initial weights
    facet: nodes
    mark: interval
    band: sem
    title: "After Fig 2.8: initial hidden-to-output weights"
    caption: >-
      The peak curve for several ranges of the initial hidden-to-output weights. The heavy black
      line is the chapter's range; the others are ours. Learning soon overwrites these weights, so
      all curves but that of the widest range coincide.
  fig2_09_decay:
    kind: curves
    experiment: decay
    facet: nodes
    mark: interval
    band: sem
    title: "After Fig 2.9: decay"
    caption: >-
      The peak curve for several values of the share of activation that a node keeps each step. The
      heavy black line is the chapter's 0.935. At 0.8, critical nodes have a loop gain below 1, and
      just level off. At 1, leaky nodes never fade, and the output swings from step to step.
  fig2_10_extinction_rate:
    kind: curves
    experiment: extinction_rate
    facet: nodes
    mark: interval
    band: sem
    title: "After Fig 2.10: the learning constant without food"
    caption: >-
      The peak curve for several values of the learning constant on steps without food. The heavy
      black line is the chapter's 0.01.
  fig2_11_food_rate:
    kind: curves
    experiment: food_rate
    facet: nodes
    mark: interval
    band: sem
    title: "After Fig 2.11: the learning constant with food"
    caption: >-
      The peak curve for several values of the learning constant on steps with food. The heavy black
      line is the chapter's 0.1. With leaky nodes, the smallest constant leaves only the ringing of
      extinction. The largest drives them to their threshold or below it, so that the net is almost
      silent, and makes critical nodes respond at once.
  fig2_14_peak_curve:
    kind: curves
    experiment: standard_net
    at: {interval: 60}
    colour: nodes
    relative_to: interval
    title: "After Fig 2.14: the peak curve"
    caption: >-
      The response at an interval of 60 steps in probes, which last three intervals and have no
      food, over the second half of training. The dashed line is when food comes on other trials.
      Most nets with critical nodes fall silent during that half, which lowers their mean.
  fig2_23_scalar_property:
    kind: curves
    experiment: scalar_range
    facet: nodes
    relative_to: interval
    normalise: true
    band: sem
    standard: 60
    title: "After Fig 2.23: the scalar property"
    caption: >-
      Peak curves from 12 to 120 steps, each divided by its maximum, on relative time. Curves that
      scale perfectly would coincide. We tuned the critical nodes to do so. Their peak falls nearly
      sixfold over this range, and at 60 steps most of those nets are silent by the end of training.
  fig2_24_scalar_failure:
    kind: curves
    experiment: beyond_scalar_range
    facet: nodes
    relative_to: interval
    normalise: true
    band: sem
    standard: 60
    title: "After Fig 2.24: where the scalar property fails"
    caption: >-
      Outside its range the net distorts. It is early at 180 steps, and late at 6, where critical
      nodes are too wide but peak only one step late. The heavy black line, at 60 steps, is inside
      the range.
  peak_time_by_training:
    kind: measure
    experiment: training_length
    measure: peak_time
    x: interval
    facet: nodes
    standard: 1500
    title: Peak time against interval and training
    caption: >-
      The time of the peak after several lengths of training. The chapter's ceiling is where the
      lines level off. After 1,200 trials, more of them raise it for leaky nodes, and not for
      critical ones. The missing point is that of critical nodes at 60 steps after 6,000 trials,
      when they are silent.
  input_weights_by_interval:
    kind: timing_net.input_weights
    experiment: interval_range
    y_limits: [1.0e-5, 0.3]
    title: Input-to-hidden weights against interval
    caption: >-
      The size of the learned weights from each input, and of their sum, which is what drives a node
      while the marker is on. The chapter attributes scaling to these weights. The sum shrinks more
      than either weight does. With critical nodes the two weights are of one size, and their sum
      collapses to zero, off the scale, at intervals near 80 steps, and those nets fall silent.
  frozen_layers:
    kind: curves
    experiment: frozen_layer
    at: {interval: [12, 60, 120]}
    colour: frozen_layer
    facet: nodes
    columns: 3
    relative_to: interval
    band: sem
    title: Each layer frozen
    caption: >-
      Peak curves with no layer frozen, or with the input-to-hidden or the hidden-to-output weights
      kept at their initial values. Leaky nodes with frozen input weights ring, because extinction
      through the large output gain overshoots within the probe.
  frozen_probes:
    kind: curves
    experiment: learning_in_probes
    colour: learn_in_probes
    facet: nodes
    columns: 3
    relative_to: interval
    band: sem
    title: Weights frozen during probes
    caption: >-
      Peak curves of nets that learn in probes, and of nets that never do. Those never meet a time
      after the interval without food, and so have no reason to stop.
  no_background:
    kind: curves
    experiment: background
    colour: background
    facet: nodes
    columns: 3
    relative_to: interval
    band: sem
    title: No background input
    caption: >-
      Peak curves with and without the constant background input. For critical nodes, which start
      each trial from rest, it carries the same signal as the marker. Leaky nodes need it to hold
      them off early in the interval; without it they respond at once, and extinction then
      overshoots and rings.
  probes_by_previous_trial:
    kind: timing_net.previous_trial
    experiment: scalar_range
    title: Is the curve static?
    caption: >-
      Probes that follow a food trial, probes that follow another probe, and one last probe in which
      nothing is learned. A static function would give three equal curves. Where the last does not
      fall, the falling limb is extinction within the probe. For critical nodes at 60 steps it is
      low because most nets have by then fallen silent.
  initial_responding:
    kind: measure
    experiment: first_probe
    measure: mean_value
    x: input_weight_range
    facet: nodes
    dots: true
    x_label: Initial input-to-hidden weights
    y_label: Mean response
    legend_title: Initial hidden-to-output weights
    legend: top
    labels:
      "[-0.02, 0.03]": Skewed, -0.02 to 0.03
      "[-0.025, 0.025]": Even, ±0.025
      "[-0.04, 0.06]": Skewed, -0.04 to 0.06
      "[-0.05, 0.05]": Even, ±0.05
    title: Responding before any learning
    caption: >-
      The mean response of each untrained net, with learning off. The chapter's ranges are skewed
      towards positive weights; the others have the same widths and no skew. Most nets with leaky
      nodes are either silent or at their limit, which the means alone would hide. They respond
      without the skew too, though less. Nets with critical nodes hardly respond either way.
  scaling_single_trials:
    kind: timing_net.single_trials
    experiment: scaling_probes
    title: Single probes, with the output as the probability of a response
    caption: >-
      Each step's output is taken as the probability of a response, as the chapter proposes. Starts
      and stops come from a low-high-low fit to each probe. If variation is scalar, their standard
      deviations are a fixed share of the interval. At 60 steps, most nets with critical nodes fall
      silent late in training, as the one drawn does. Their point there rests on the others alone.
  fig2_17_first_intervals:
    kind: timing_net.acquisition
    experiment: scaling_acquisition
    title: "After Fig 2.17: the first fixed intervals after continuous reinforcement"
    caption: >-
      Cumulative responding in the first ten trials of a fixed interval, and the index of curvature
      over a longer run. A record above its chord is an inverted scallop, and one below it is a
      scallop. Only leaky nodes begin with an inverted scallop, and only at 30 steps does it turn
      within ten trials.
  scaling_gaps:
    kind: timing_net.gaps
    experiment: scaling_gap
    title: Gaps in the marker
    caption: >-
      One probe with a gap in the marker, after 1,500 peak trials at 30 steps and directly after a
      food trial. The peak's shift is measured against the same net's probe without a gap. A clock
      that stopped would shift by the gap's length, and one that reset would also lose the time
      before the gap. Leaky nodes fall between the two. Critical nodes shift by less than a stopped
      clock, and their curve stays high for longer.

claims:
  net_is_scalar:
    says: With critical nodes, the response curve is scalar at 12, 30, 60 and 120 steps.
    source: Hopson 2003, Fig 2.23
    origin: source
    basis: tuned
    test: scalar
    reads: {experiment: interval_range, at: {nodes: critical, interval: [12, 30, 60, 120]}}
    options: {span: [12, 120]}
    control:
      name: The same net with its input weights frozen
      reads: {experiment: frozen_layer, at: {nodes: critical, frozen_layer: input}}
    figure: fig2_23_scalar_property
  net_is_scalar_leaky:
    says: With leaky nodes, the response curve is scalar at 12, 30, 60 and 120 steps.
    source: Hopson 2003, Fig 2.23
    origin: source
    basis: tuned
    test: scalar
    reads: {experiment: interval_range, at: {nodes: leaky, interval: [12, 30, 60, 120]}}
    options: {span: [12, 120]}
    control:
      name: The same net with its input weights frozen
      reads: {experiment: frozen_layer, at: {nodes: leaky, frozen_layer: input}}
    figure: fig2_23_scalar_property
  net_is_scalar_in_between:
    says: >-
      With critical nodes, the curve is scalar at all nine tested intervals from 12 to 120 steps.
    source: Hopson 2003, Fig 2.23
    origin: source
    basis: tuned
    test: scalar
    reads: {experiment: interval_range, at: {nodes: critical}}
    options: {span: [12, 120], fewest: 3}
    control:
      name: The same net with its input weights frozen
      reads: {experiment: frozen_layer, at: {nodes: critical, frozen_layer: input}}
    figure: fig2_23_scalar_property
  net_is_scalar_in_between_leaky:
    says: With leaky nodes, the curve is scalar at all nine tested intervals from 12 to 120 steps.
    source: Hopson 2003, Fig 2.23
    origin: source
    basis: tuned
    test: scalar
    reads: {experiment: interval_range, at: {nodes: leaky}}
    options: {span: [12, 120], fewest: 3}
    control:
      name: The same net with its input weights frozen
      reads: {experiment: frozen_layer, at: {nodes: leaky, frozen_layer: input}}
    figure: fig2_23_scalar_property
  net_is_quiet_in_first_quarter:
    says: With critical nodes, responding is low in the first quarter of the interval.
    source: Hopson 2003, Fig 2.23
    origin: source
    basis: tuned
    test: quiet_at_first
    reads: {experiment: interval_range, at: {nodes: critical, interval: [12, 30, 60, 120]}}
    control:
      name: The same net with a decay of 0.8
      reads: {experiment: decay, at: {nodes: critical, decay: 0.8}}
    figure: fig2_23_scalar_property
  net_is_quiet_in_first_quarter_leaky:
    says: With leaky nodes, responding is low in the first quarter of the interval.
    source: Hopson 2003, Fig 2.23
    origin: source
    basis: tuned
    test: quiet_at_first
    reads: {experiment: interval_range, at: {nodes: leaky, interval: [12, 30, 60, 120]}}
    control:
      name: The same net with a decay of 0.8
      reads: {experiment: decay, at: {nodes: leaky, decay: 0.8}}
    figure: fig2_23_scalar_property
  net_accelerates_after_first_quarter:
    says: With critical nodes, responding accelerates soon after the first quarter.
    source: Hopson 2003, Fig 2.23
    origin: source
    basis: tuned
    test: accelerates_after_first_quarter
    reads: {experiment: interval_range, at: {nodes: critical, interval: [12, 30, 60, 120]}}
    control:
      name: The same net with a decay of 0.8
      reads: {experiment: decay, at: {nodes: critical, decay: 0.8}}
    figure: fig2_23_scalar_property
  net_accelerates_after_first_quarter_leaky:
    says: With leaky nodes, responding accelerates soon after the first quarter.
    source: Hopson 2003, Fig 2.23
    origin: source
    basis: prediction
    test: accelerates_after_first_quarter
    reads: {experiment: interval_range, at: {nodes: leaky, interval: [12, 30, 60, 120]}}
    control:
      name: The same net with a decay of 0.8
      reads: {experiment: decay, at: {nodes: leaky, decay: 0.8}}
    figure: fig2_23_scalar_property
  net_is_late_at_short_intervals:
    says: With critical nodes, the peak at 6 steps is late, and relatively later than at 12.
    source: Hopson 2003, Fig 2.24
    origin: source
    basis: tuned
    test: late_at_short_intervals
    reads: {experiment: interval_range, at: {nodes: critical, interval: [6, 12]}}
    control:
      name: A net with learned rates, which has no such limit
      reads: net_without_limits
    figure: fig2_24_scalar_failure
  net_is_late_at_short_intervals_leaky:
    says: With leaky nodes, the peak at 6 steps is late, and relatively later than at 12.
    source: Hopson 2003, Fig 2.24
    origin: source
    basis: tuned
    test: late_at_short_intervals
    reads: {experiment: interval_range, at: {nodes: leaky, interval: [6, 12]}}
    control:
      name: A net with learned rates, which has no such limit
      reads: net_without_limits
    figure: fig2_24_scalar_failure
  net_has_a_ceiling:
    says: With critical nodes, the peak comes by step 120 at every longer interval.
    source: Hopson 2003, Fig 2.24
    origin: source
    basis: tuned
    test: has_a_ceiling
    reads: {experiment: training_length, at: {nodes: critical, trials: 1500}}
    control:
      name: A net with learned rates, which has no such limit
      reads: net_without_limits
    figure: peak_time_by_training
  net_has_a_ceiling_leaky:
    says: With leaky nodes, the peak comes by step 120 at every longer interval.
    source: Hopson 2003, Fig 2.24
    origin: source
    basis: tuned
    test: has_a_ceiling
    reads: {experiment: training_length, at: {nodes: leaky, trials: 1500}}
    control:
      name: A net with learned rates, which has no such limit
      reads: net_without_limits
    figure: peak_time_by_training
  net_ceiling_stays:
    says: >-
      With critical nodes, the peak comes by step 140, and stays there from 1,200 to 3,000 trials.
    source: Our weaker form of the ceiling in Hopson 2003, Fig 2.24
    origin: ours
    basis: tuned
    test: ceiling_stays
    reads: {experiment: training_length, at: {nodes: critical, trials: [1200, 3000]}}
    control:
      name: A net with learned rates, which has no such limit
      reads: net_without_limits
    figure: peak_time_by_training
  net_ceiling_stays_leaky:
    says: With leaky nodes, the peak comes by step 140, and stays there from 1,200 to 3,000 trials.
    source: Our weaker form of the ceiling in Hopson 2003, Fig 2.24
    origin: ours
    basis: tuned
    test: ceiling_stays
    reads: {experiment: training_length, at: {nodes: leaky, trials: [1200, 3000]}}
    control:
      name: A net with learned rates, which has no such limit
      reads: net_without_limits
    figure: peak_time_by_training
  net_scales_by_input_weights:
    says: >-
      With critical nodes, longer intervals leave smaller input weights, taking the sum of a node's
      two.
    source: Hopson 2003, the text around Fig 2.23
    origin: source
    basis: prediction
    test: weights_shrink_with_interval
    reads: {experiment: interval_range, at: {nodes: critical, interval: [12, 30, 60, 120]}}
    control:
      name: The same net with its input weights frozen
      reads: {experiment: frozen_layer, at: {nodes: critical, frozen_layer: input}}
    figure: input_weights_by_interval
  net_scales_by_input_weights_leaky:
    says: >-
      With leaky nodes, longer intervals leave smaller input weights, taking the sum of a node's
      two.
    source: Hopson 2003, the text around Fig 2.23
    origin: source
    basis: prediction
    test: weights_shrink_with_interval
    reads: {experiment: interval_range, at: {nodes: leaky, interval: [12, 30, 60, 120]}}
    control:
      name: The same net with its input weights frozen
      reads: {experiment: frozen_layer, at: {nodes: leaky, frozen_layer: input}}
    figure: input_weights_by_interval
  net_keeps_its_weights:
    says: >-
      With critical nodes, nearly every net keeps its input weights through training, and so does
      not fall silent.
    source: Our check on the curves of Hopson 2003, Fig 2.23
    origin: ours
    basis: prediction
    test: keeps_its_weights
    reads: {experiment: interval_range, at: {nodes: critical}}
    control:
      name: Critical nodes after 6,000 trials
      reads: {experiment: training_length, at: {nodes: critical, trials: 6000}}
    figure: input_weights_by_interval
  net_keeps_its_weights_leaky:
    says: >-
      With leaky nodes, nearly every net keeps its input weights through training, and so does not
      fall silent.
    source: Our check on the curves of Hopson 2003, Fig 2.23
    origin: ours
    basis: prediction
    test: keeps_its_weights
    reads: {experiment: interval_range, at: {nodes: leaky}}
    control:
      name: Critical nodes after 6,000 trials
      reads: {experiment: training_length, at: {nodes: critical, trials: 6000}}
    figure: input_weights_by_interval
  net_sharpens_with_hidden_nodes:
    says: With critical nodes, more hidden nodes give a narrower curve.
    source: Hopson 2003, Fig 2.6
    origin: source
    basis: prediction
    test: sharpens_with_hidden_nodes
    reads: {experiment: hidden_size_many, at: {nodes: critical}}
    control:
      name: Preset weights, which are told what width to have
      reads: told_its_width
    figure: fig2_06_hidden_size
  net_sharpens_with_hidden_nodes_leaky:
    says: With leaky nodes, more hidden nodes give a narrower curve.
    source: Hopson 2003, Fig 2.6
    origin: source
    basis: prediction
    test: sharpens_with_hidden_nodes
    reads: {experiment: hidden_size_many, at: {nodes: leaky}}
    control:
      name: Preset weights, which are told what width to have
      reads: told_its_width
    figure: fig2_06_hidden_size
  net_sharpens_at_equal_gain:
    says: >-
      With critical nodes, 50 hidden nodes give a narrower curve than 10 even at the same total
      gain.
    source: Our test of the cause of Hopson 2003, Fig 2.6
    origin: ours
    basis: prediction
    test: sharpens_with_hidden_nodes
    reads: equal_gain
    control:
      name: Preset weights, which are told what width to have
      reads: told_its_width
    figure: fig2_06_hidden_size
  net_sharpens_at_equal_gain_leaky:
    says: >-
      With leaky nodes, 50 hidden nodes give a narrower curve than 10 even at the same total gain.
    source: Our test of the cause of Hopson 2003, Fig 2.6
    origin: ours
    basis: prediction
    test: sharpens_with_hidden_nodes
    reads: equal_gain_leaky
    control:
      name: Preset weights, which are told what width to have
      reads: told_its_width
    figure: fig2_06_hidden_size
  net_shape_follows_input_range:
    says: With critical nodes, the range of the initial input weights affects the curve's shape.
    source: Hopson 2003, Fig 2.7
    origin: source
    basis: prediction
    test: shape_depends_on_sweep
    reads: {experiment: input_weight_range, at: {nodes: critical}}
    control:
      name: A change that should not matter, ten more trials
      reads: ten_more_trials
    figure: fig2_07_input_weight_range
  net_shape_follows_input_range_leaky:
    says: With leaky nodes, the range of the initial input weights affects the curve's shape.
    source: Hopson 2003, Fig 2.7
    origin: source
    basis: prediction
    test: shape_depends_on_sweep
    reads: {experiment: input_weight_range, at: {nodes: leaky}}
    control:
      name: A change that should not matter, ten more trials
      reads: ten_more_trials
    figure: fig2_07_input_weight_range
  net_shape_follows_output_range:
    says: With critical nodes, the range of the initial output weights affects the curve's shape.
    source: Hopson 2003, Fig 2.8
    origin: source
    basis: prediction
    test: shape_depends_on_sweep
    reads: {experiment: output_weight_range, at: {nodes: critical}}
    control:
      name: A change that should not matter, ten more trials
      reads: ten_more_trials
    figure: fig2_08_output_weight_range
  net_shape_follows_output_range_leaky:
    says: With leaky nodes, the range of the initial output weights affects the curve's shape.
    source: Hopson 2003, Fig 2.8
    origin: source
    basis: prediction
    test: shape_depends_on_sweep
    reads: {experiment: output_weight_range, at: {nodes: leaky}}
    control:
      name: A change that should not matter, ten more trials
      reads: ten_more_trials
    figure: fig2_08_output_weight_range
  net_shape_follows_decay:
    says: With critical nodes, the decay affects the curve's shape.
    source: Hopson 2003, Fig 2.9
    origin: source
    basis: built_in
    test: shape_depends_on_sweep
    reads: {experiment: decay, at: {nodes: critical}}
    control:
      name: A change that should not matter, ten more trials
      reads: ten_more_trials
    figure: fig2_09_decay
  net_shape_follows_decay_leaky:
    says: With leaky nodes, the decay affects the curve's shape.
    source: Hopson 2003, Fig 2.9
    origin: source
    basis: built_in
    test: shape_depends_on_sweep
    reads: {experiment: decay, at: {nodes: leaky}}
    control:
      name: A change that should not matter, ten more trials
      reads: ten_more_trials
    figure: fig2_09_decay
  net_responds_from_skewed_weights:
    says: >-
      With critical nodes, initial weights that are skewed to the positive create initial
      responding.
    source: Hopson 2003, section 2.3.4
    origin: source
    basis: prediction
    test: responds_untrained
    reads:
      runs: {experiment: first_probe, at: {nodes: critical, input_weight_range: "[-0.02, 0.03]", output_weight_range: "[-0.04, 0.06]"}}
      unskewed: {experiment: first_probe, at: {nodes: critical, input_weight_range: "[-0.025, 0.025]", output_weight_range: "[-0.05, 0.05]"}}
    control:
      name: Initial weights with no skew
      reads: {experiment: first_probe, at: {nodes: critical, input_weight_range: "[-0.025, 0.025]", output_weight_range: "[-0.05, 0.05]"}}
    figure: initial_responding
  net_responds_from_skewed_weights_leaky:
    says: >-
      With leaky nodes, initial weights that are skewed to the positive create initial responding.
    source: Hopson 2003, section 2.3.4
    origin: source
    basis: built_in
    test: responds_untrained
    reads:
      runs: {experiment: first_probe, at: {nodes: leaky, input_weight_range: "[-0.02, 0.03]", output_weight_range: "[-0.04, 0.06]"}}
      unskewed: {experiment: first_probe, at: {nodes: leaky, input_weight_range: "[-0.025, 0.025]", output_weight_range: "[-0.05, 0.05]"}}
    control:
      name: Initial weights with no skew
      reads: {experiment: first_probe, at: {nodes: leaky, input_weight_range: "[-0.025, 0.025]", output_weight_range: "[-0.05, 0.05]"}}
    figure: initial_responding
  net_is_nearly_static:
    says: >-
      With critical nodes, the curve is static: it keeps its peak after a probe, and falls without
      learning.
    source: Hopson 2003, section 2.4.3.5
    origin: source
    basis: tuned
    test: static
    reads: {experiment: scalar_range, at: {nodes: critical}}
    control:
      name: The same net with its input weights frozen
      reads: {experiment: frozen_layer, at: {nodes: critical, frozen_layer: input}}
    figure: probes_by_previous_trial
  net_is_nearly_static_leaky:
    says: >-
      With leaky nodes, the curve is static: it keeps its peak after a probe, and falls without
      learning.
    source: Hopson 2003, section 2.4.3.5
    origin: source
    basis: tuned
    test: static
    reads: {experiment: scalar_range, at: {nodes: leaky}}
    control:
      name: The same net with its input weights frozen
      reads: {experiment: frozen_layer, at: {nodes: leaky, frozen_layer: input}}
    figure: probes_by_previous_trial
  scaling_plain_variation_scales:
    says: With critical nodes, variation scales too, if the output is the probability of a response.
    source: Hopson 2003, section 2.4.3.5
    origin: source
    basis: prediction
    test: variation_scales
    reads: {experiment: scaling_probes, at: {nodes: critical}}
    control:
      name: A net with its input weights frozen
      reads: probes_frozen
    figure: scaling_single_trials
  scaling_plain_variation_scales_leaky:
    says: With leaky nodes, variation scales too, if the output is the probability of a response.
    source: Hopson 2003, section 2.4.3.5
    origin: source
    basis: prediction
    test: variation_scales
    reads: {experiment: scaling_probes, at: {nodes: leaky}}
    control:
      name: A net with its input weights frozen
      reads: probes_frozen
    figure: scaling_single_trials
  net_peak_is_skewed_gaussian:
    says: With critical nodes, the peak curve is near Gaussian, with a right skew.
    source: Hopson 2003, Fig 2.14, which we know from a summary
    origin: cited
    basis: prediction
    test: skewed_gaussian
    reads: {experiment: interval_range, at: {nodes: critical, interval: 60}}
    control:
      name: The same net with no learning in probes
      reads: {experiment: learning_in_probes, at: {nodes: critical, learn_in_probes: false, interval: 60}}
    figure: fig2_14_peak_curve
  net_peak_is_skewed_gaussian_leaky:
    says: With leaky nodes, the peak curve is near Gaussian, with a right skew.
    source: Hopson 2003, Fig 2.14, which we know from a summary
    origin: cited
    basis: prediction
    test: skewed_gaussian
    reads: {experiment: interval_range, at: {nodes: leaky, interval: 60}}
    control:
      name: The same net with no learning in probes
      reads: {experiment: learning_in_probes, at: {nodes: leaky, learn_in_probes: false, interval: 60}}
    figure: fig2_14_peak_curve
  scaling_plain_scallop_forms:
    says: >-
      With critical nodes, an inverted scallop turns into a scallop within ten fixed intervals, of
      30 steps.
    source: Hopson 2003, Fig 2.17, which we know from a summary
    origin: cited
    basis: prediction
    test: scallop_forms
    reads: {experiment: scaling_acquisition, at: {nodes: critical, interval: 30}}
    control:
      name: Nets that never learn
      reads: {experiment: acquisition_untrained, at: {nodes: critical}}
    figure: fig2_17_first_intervals
  scaling_plain_scallop_forms_leaky:
    says: >-
      With leaky nodes, an inverted scallop turns into a scallop within ten fixed intervals, of 30
      steps.
    source: Hopson 2003, Fig 2.17, which we know from a summary
    origin: cited
    basis: tuned
    test: scallop_forms
    reads: {experiment: scaling_acquisition, at: {nodes: leaky, interval: 30}}
    control:
      name: Nets that never learn
      reads: {experiment: acquisition_untrained, at: {nodes: leaky}}
    figure: fig2_17_first_intervals
  net_learns_in_100_trials:
    says: >-
      With critical nodes, the net has learned the interval after 100 trials, when the chapter tests
      gaps.
    source: Hopson 2003 on the gaps of Cabeza de Vaca et al. 1994, which we know from a summary
    origin: cited
    basis: prediction
    test: peaks_on_time
    reads: {experiment: training_length, at: {nodes: critical, trials: 100, interval: [30, 60]}}
    control:
      name: The same net with its input weights frozen
      reads: {experiment: frozen_layer, at: {nodes: critical, frozen_layer: input}}
    figure: peak_time_by_training
  net_learns_in_100_trials_leaky:
    says: >-
      With leaky nodes, the net has learned the interval after 100 trials, when the chapter tests
      gaps.
    source: Hopson 2003 on the gaps of Cabeza de Vaca et al. 1994, which we know from a summary
    origin: cited
    basis: prediction
    test: peaks_on_time
    reads: {experiment: training_length, at: {nodes: leaky, trials: 100, interval: [30, 60]}}
    control:
      name: The same net with its input weights frozen
      reads: {experiment: frozen_layer, at: {nodes: leaky, frozen_layer: input}}
    figure: peak_time_by_training
  scaling_plain_gap_between_stop_and_reset:
    says: With critical nodes, a gap shifts a learned peak by an amount between stop and reset.
    source: Hopson 2003 on the gaps of Cabeza de Vaca et al. 1994, which we know from a summary
    origin: cited
    basis: prediction
    test: gap_between_stop_and_reset
    reads: {experiment: scaling_gap, at: {nodes: critical}}
    control:
      name: A timer that stops in the gap
      reads: stopped_clock
    figure: scaling_gaps
  scaling_plain_gap_between_stop_and_reset_leaky:
    says: With leaky nodes, a gap shifts a learned peak by an amount between stop and reset.
    source: Hopson 2003 on the gaps of Cabeza de Vaca et al. 1994, which we know from a summary
    origin: cited
    basis: prediction
    test: gap_between_stop_and_reset
    reads: {experiment: scaling_gap, at: {nodes: leaky}}
    control:
      name: A timer that stops in the gap
      reads: stopped_clock
    figure: scaling_gaps
  scaling_plain_gap_linear_in_position:
    says: With critical nodes, the peak's shift after a gap is linear in the gap's position.
    source: Hopson 2003 on the gaps of Cabeza de Vaca et al. 1994, which we know from a summary
    origin: cited
    basis: prediction
    test: gap_linear_in_position
    reads: {experiment: scaling_gap, at: {nodes: critical}}
    control:
      name: A timer that stops in the gap
      reads: stopped_clock
    figure: scaling_gaps
  scaling_plain_gap_linear_in_position_leaky:
    says: With leaky nodes, the peak's shift after a gap is linear in the gap's position.
    source: Hopson 2003 on the gaps of Cabeza de Vaca et al. 1994, which we know from a summary
    origin: cited
    basis: prediction
    test: gap_linear_in_position
    reads: {experiment: scaling_gap, at: {nodes: leaky}}
    control:
      name: A timer that stops in the gap
      reads: stopped_clock
    figure: scaling_gaps
  scaling_plain_gap_nonlinear_in_length:
    says: With critical nodes, the peak's shift after a gap is nonlinear in the gap's length.
    source: Hopson 2003 on the gaps of Cabeza de Vaca et al. 1994, which we know from a summary
    origin: cited
    basis: prediction
    test: gap_nonlinear_in_length
    reads: {experiment: scaling_gap, at: {nodes: critical}}
    control:
      name: A timer that stops in the gap
      reads: stopped_clock
    figure: scaling_gaps
  scaling_plain_gap_nonlinear_in_length_leaky:
    says: With leaky nodes, the peak's shift after a gap is nonlinear in the gap's length.
    source: Hopson 2003 on the gaps of Cabeza de Vaca et al. 1994, which we know from a summary
    origin: cited
    basis: prediction
    test: gap_nonlinear_in_length
    reads: {experiment: scaling_gap, at: {nodes: leaky}}
    control:
      name: A timer that stops in the gap
      reads: stopped_clock
    figure: scaling_gaps
