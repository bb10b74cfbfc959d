study:
  title: Remedies for the timing net's range
  summary: >-
    The timing net scales over one order of magnitude, and animals over three. We build the
    remedies that the chapter proposes, and two nets of our own: a fixed bank of rates, and rates
    that are learned.
  result: scaling_learned_rates_span_four_orders
  departure: scaling_slow_nodes_widen_the_range
  tuned: [hidden_gain, output_gain, extinction_rate, rate_learning, delay_learning, trials]
  borrows: {hopson2003: [frozen_layer, probes_frozen, acquisition_untrained, stopped_clock]}
  unclaimed:
    - says: Scaling the time step assumes its result, and a net cannot change its own step.
      source: Hopson 2003, section 2.4.3.4
      because: It is an argument. We label that remedy as the trivial bound.
    - says: Adjusting the model performs as well as adjusting the step, and is more parsimonious.
      source: Hopson 2003, section 2.4.3.4
      because: It is an argument, and names no model. Our net with learned rates is an example.
    - says: >-
        Other models use arrays of preset time scales, among which the right one is easy to learn.
      source: Hopson 2003, section 2.4.3.4
      because: It is about other models. Our fixed bank is such an array.
    - says: These remedies need further assumptions.
      source: Hopson 2003, section 2.4.3.4
      because: It is true of each by construction. The figure scaling_ladder counts ours.
    - says: >-
        Very short intervals need larger weights than learning gives, and food makes small weights
        too large.
      source: Hopson 2003, section 2.4.3.4
      because: It is offered as a guess, with no measure. We judge the sizes of preset weights.
    - says: Attempts to make changes proportional to the weights have not widened the range.
      source: Hopson 2003, section 2.4.3.4
      because: The chapter does not describe its attempts. Ours are judged as ours.

experiments:
  # Each remedy on the nodes that it was built on
  scaling_defaults:
    model: timing_net
    protocol: relative_peak
    grid:
      scaling: &remedies [none, proportional_steps, multi_rate, learned_rates, proportional_learning, preset]
      interval: [2, 6, 12, 30, 60, 120, 200, 300, 600, 2000, 6000]
    replicates: 32
    quick:
      set: {trials: 60}
      grid: {scaling: *remedies, interval: [6, 60, 200, 2000]}
      replicates: 4
  scaling_longest:
    model: timing_net
    protocol: relative_peak
    grid: {scaling: [proportional_steps, multi_rate, learned_rates], interval: [20000, 60000]}
    replicates: 16
    quick: skip
  scaling_equal_trials:
    model: timing_net
    protocol: relative_peak
    grid:
      scaling: [none, multi_rate, learned_rates, proportional_learning]
      trials: [200, 800]
      interval: [2, 6, 12, 30, 60, 120, 300, 2000]
    replicates: 8
    quick: skip
  # The chapter's remedies under both readings of its nodes
  scaling_readings:
    model: timing_net
    protocol: relative_peak
    grid:
      scaling: [slow_nodes, adaptive_delays, proportional_learning, preset]
      nodes: [critical, leaky]
      interval: [6, 12, 30, 60, 120, 200, 300, 600]
    replicates: 16
    quick: {set: {trials: 60}, replicates: 2}
  scaling_steps:
    model: timing_net
    protocol: relative_peak
    set: {scaling: proportional_steps}
    grid: {nodes: [critical, leaky], interval: [6, 6000]}
    replicates: 128
    quick: skip
  scaling_fifth_step:
    model: timing_net
    protocol: relative_peak
    set: {scaling: slow_nodes, hidden_size: 10, fastest_period: 5, slowest_period: 5}
    grid: {nodes: [critical, leaky], interval: [60, 150, 300, 600]}
    replicates: 64
    quick: {set: {trials: 60}, replicates: 2}
  scaling_preset_weights:
    model: timing_net
    protocol: peak
    set: {scaling: preset, trials: 4}
    grid: {nodes: [critical, leaky], interval: [12, 60, 200]}
    replicates: 16
    quick: skip
  scaling_proportional:
    model: timing_net
    protocol: relative_peak
    set: {scaling: proportional_learning}
    grid: {interval: [2, 6, 12, 30, 60, 120, 200]}
    replicates: 64
    quick: {grid: {interval: [2, 20, 200]}, replicates: 8}
  # Learned rates
  scaling_target:
    model: timing_net
    protocol: relative_peak
    set: {scaling: learned_rates}
    grid: {pause: [10, 60, 120], interval: [6, 9, 20, 60, 200, 600, 2000, 6000, 60000]}
    replicates: 16
    quick: {set: {trials: 60}, grid: {pause: [60], interval: [6, 60, 6000]}, replicates: 2}
  scaling_rungs:
    model: timing_net
    protocol: relative_peak
    set: {nodes: leaky}
    grid:
      variant:
        [plain_net, threshold_nodes, rates_learn, extinction_scales, leak_scales,
         bare_rates, background_back, leak_back, full_input_learning]
      interval: [2, 6, 12, 30, 60, 120, 600, 6000]
    replicates: 8
    quick:
      grid: {variant: [plain_net, rates_learn, leak_scales], interval: [6, 60, 200]}
      replicates: 4
  scaling_change:
    model: timing_net
    protocol: relearning
    set: {scaling: learned_rates, interval: 200}
    grid: {new_interval: [20, 2000]}
    replicates: 16
    quick: {set: {interval: 60}, grid: {new_interval: [6, 600]}, replicates: 4}
  rates_peaks:
    model: timing_net
    protocol: peak
    set: {scaling: learned_rates, frozen_probe: true}
    grid: {probe_fraction: [0.1, 0.5], interval: [6, 60, 600]}
    replicates: 32
    quick: skip
  rates_probes:
    model: timing_net
    protocol: single_trials
    set: {scaling: learned_rates}
    grid: {interval: [20, 60, 120, 600]}
    replicates: 48
    quick: {replicates: 4}
  rates_acquisition:
    model: timing_net
    protocol: acquisition
    set: {scaling: learned_rates}
    replicates: 32
    quick: skip
  rates_gap:
    model: timing_net
    protocol: gap
    set: {scaling: learned_rates, interval: 30}
    grid: {gap_start: [3, 7, 11, 15], gap_length: [3, 9, 15, 30]}
    replicates: 32
    quick: {replicates: 4}
  # Controls: models that a claim must reject
  fixed_rates:
    model: timing_net
    protocol: relative_peak
    set: {scaling: learned_rates, rate_learning: 0, trials: 40}
    grid: {interval: [6, 600, 60000]}
    replicates: 8
    quick: skip
  fixed_rates_change:
    model: timing_net
    protocol: relearning
    set: {scaling: learned_rates, rate_learning: 0, interval: 200, trials: 60}
    grid: {new_interval: [20, 2000]}
    replicates: 8
    quick: skip

figures:
  remedies_story:
    kind: panels
    layout: [[ranges, ranges, ranges], [net, scaling_slow_node, rates]]
    heights: [1.5, 1]
    panels:
      ranges:
        kind: timing_net.usable_ranges
        experiment: [scaling_defaults, scaling_readings]
      net:
        kind: curves
        experiment: scaling_defaults
        at: {scaling: none, interval: [6, 60, 200, 2000]}
        <<: &overlaid {colour: interval, relative_to: interval, normalise: true, band: sem, legend: top}
      scaling_slow_node: {at: {nodes: critical}, legend: top}
      rates:
        kind: curves
        experiment: scaling_defaults
        at: {scaling: learned_rates, interval: [6, 60, 200, 2000]}
        <<: *overlaid
    headings:
      ranges: Where each net is scalar
      net: The chapter's net
      scaling_slow_node: Every fifth step
      rates: Learned rates
    title: What widens the timing net's range
    caption: >-
      (a) The chapter's net is scalar over one order of magnitude. Our two nets, the multi-rate bank
      and learned rates, were tuned to be scalar, and are so at every interval drawn. Proportional
      steps and preset weights are told the interval.
      (b) Curves of the chapter's net, with
      critical nodes. (c) If all of its nodes act every fifth step, the range moves fivefold; a mix
      of such slow nodes has no range. (d) Curves of learned rates.
  scaling_remedies:
    kind: timing_net.remedies
    experiment: [scaling_defaults, scaling_longest]
    quick: {experiment: scaling_defaults}
    title: Five remedies for the timing net's narrow range
    caption: >-
      The chapter's net, three of its remedies and our two nets, each at its default setting. Above
      are the mean probe curves on relative time, which coincide if a net is scalar. Below is where
      they peak, and how far each is from the same net's curve at 60 steps. Proportional steps and
      preset weights are told the interval; the others must learn it. Only remedies that still work
      are run at the longest intervals. The scalar test pools the curves of a range, so one curve
      can lie outside the grey band in a range that passes.
  scaling_by_reading:
    kind: curves
    experiment: scaling_readings
    colour: interval
    facet: nodes
    columns: 4
    y_label: Response / peak
    relative_to: interval
    normalise: true
    band: sem
    title: The chapter's remedies under both readings of its nodes
    caption: >-
      Mean probe curves on relative time for slow nodes at mixed periods, adaptive delays,
      proportional learning and preset weights. With critical nodes, delays bring the peak near the
      interval from 30 steps on, but do not widen the curve with it; at shorter intervals those nets
      are nearly silent. Slow leaky nodes give a sawtooth at a high level, and no peak.
  scaling_slow_node:
    kind: curves
    experiment: scaling_fifth_step
    colour: interval
    relative_to: interval
    normalise: true
    band: sem
    title: Nodes that act every fifth step
    caption: >-
      Every hidden node acts on every fifth step, so intervals from 60 to 600 steps should be to
      them what 12 to 120 are to the chapter's net. That holds for critical nodes, and not for leaky
      ones.
  scaling_learned_rates:
    kind: timing_net.target
    experiment: scaling_target
    title: Learned rates over four orders of magnitude
    caption: >-
      Each measure of the probe curve for our net with learned rates, against the interval, for
      three pauses. One setting serves every interval, and the net is never told it. A pause of 10
      steps is too short for its traces to fade.
  scaling_ranges:
    kind: timing_net.usable_ranges
    experiment:
      [scaling_defaults, scaling_longest, scaling_readings, scaling_equal_trials]
    quick: {experiment: scaling_defaults}
    title: Each remedy's range, at its own default and at equal numbers of trials
    caption: >-
      The range of intervals over which each net is scalar. Each net's first row has its default
      number of trials. The rows with 200 or 800 trials that follow it were tested at fewer
      intervals, up to 2,000 steps.
  scaling_ladder:
    kind: timing_net.usable_ranges
    experiment: scaling_rungs
    title: From the leaky net to learned rates, one assumption at a time
    caption: >-
      Which assumption buys how much range. The first five rows lead from the leaky net to learned
      rates, each adding to the one above. The next removes the background input, the output's leak
      and learning in the input weights, and two more put back the first two. The last has input
      weights that learn at the chapter's full constant.
  scaling_relearning:
    kind: timing_net.relearning
    experiment: scaling_change
    title: Learned rates after a tenfold change of interval
    caption: >-
      Our net with learned rates is trained at one interval, which then becomes ten times shorter or
      longer without warning.
  rates_single_trials:
    kind: timing_net.single_trials
    experiment: rates_probes
    title: Learned rates in single probes
    caption: >-
      Each step's output is taken as the probability of a response. A longer interval holds more
      responses from which to place a start, so a scalar curve does not by itself give scalar
      variation.
  rates_gaps:
    kind: timing_net.gaps
    experiment: rates_gap
    title: Learned rates after a gap in the marker
    caption: >-
      One probe with a gap, after 100 peak trials at 30 steps. The shifts follow from the traces'
      decay while the marker is off, and so are built in.

claims:
  scaling_proportional_steps_superpose:
    says: >-
      With leaky nodes, steps in proportion to the interval scale perfectly. The net is told the
      interval.
    source: Hopson 2003, section 2.4.3.4
    origin: source
    basis: built_in
    test: scalar
    reads: {experiment: scaling_steps, at: {nodes: leaky}}
    options: {span: [6, 6000]}
    control:
      name: The chapter's net, with no remedy
      reads: {experiment: scaling_defaults, at: {scaling: none}}
    figure: scaling_remedies
  scaling_proportional_steps_superpose_critical:
    says: >-
      With critical nodes, steps in proportion to the interval scale perfectly. The net is told the
      interval.
    source: Hopson 2003, section 2.4.3.4
    origin: source
    basis: built_in
    test: scalar
    reads: {experiment: scaling_steps, at: {nodes: critical}}
    options: {span: [6, 6000]}
    control:
      name: The chapter's net, with no remedy
      reads: {experiment: scaling_defaults, at: {scaling: none}}
    figure: scaling_remedies
  scaling_slow_node_stretches_time:
    says: >-
      With critical nodes, a node that acts every fifth step lives on a fivefold time scale: here,
      60 to 600 steps.
    source: Hopson 2003, section 2.4.3.4
    origin: source
    basis: prediction
    test: scalar
    reads: {experiment: scaling_fifth_step, at: {nodes: critical}}
    options: {span: [60, 600]}
    control:
      name: The chapter's net, with no remedy
      reads: {experiment: scaling_defaults, at: {scaling: none}}
    figure: scaling_slow_node
  scaling_slow_node_stretches_time_leaky:
    says: >-
      With leaky nodes, a node that acts every fifth step lives on a fivefold time scale: here, 60
      to 600 steps.
    source: Hopson 2003, section 2.4.3.4
    origin: source
    basis: prediction
    test: scalar
    reads: {experiment: scaling_fifth_step, at: {nodes: leaky}}
    options: {span: [60, 600]}
    control:
      name: The chapter's net, with no remedy
      reads: {experiment: scaling_defaults, at: {scaling: none}}
    figure: scaling_slow_node
  scaling_slow_nodes_widen_the_range:
    says: >-
      With critical nodes, hidden nodes that each act at their own rate give a wide range: here, 12
      to 300 steps.
    source: Hopson 2003, section 2.4.3.4
    origin: source
    basis: prediction
    test: scalar
    reads: {experiment: scaling_readings, at: {scaling: slow_nodes, nodes: critical}}
    options: {span: [12, 300]}
    control:
      name: The chapter's net, with no remedy
      reads: {experiment: scaling_defaults, at: {scaling: none}}
    figure: scaling_by_reading
  scaling_slow_nodes_widen_the_range_leaky:
    says: >-
      With leaky nodes, hidden nodes that each act at their own rate give a wide range: here, 12 to
      300 steps.
    source: Hopson 2003, section 2.4.3.4
    origin: source
    basis: prediction
    test: scalar
    reads: {experiment: scaling_readings, at: {scaling: slow_nodes, nodes: leaky}}
    options: {span: [12, 300]}
    control:
      name: The chapter's net, with no remedy
      reads: {experiment: scaling_defaults, at: {scaling: none}}
    figure: scaling_by_reading
  scaling_adaptive_delays_scale:
    says: >-
      With critical nodes, delays that adapt give a properly scaled curve: here, from 12 to 300
      steps.
    source: Hopson 2003, section 2.4.3.4, after Day and Davenport 1993
    origin: source
    basis: prediction
    test: scalar
    reads: {experiment: scaling_readings, at: {scaling: adaptive_delays, nodes: critical}}
    options: {span: [12, 300]}
    control:
      name: The chapter's net, with no remedy
      reads: {experiment: scaling_defaults, at: {scaling: none}}
    figure: scaling_by_reading
  scaling_adaptive_delays_scale_leaky:
    says: >-
      With leaky nodes, delays that adapt give a properly scaled curve: here, from 12 to 300 steps.
    source: Hopson 2003, section 2.4.3.4, after Day and Davenport 1993
    origin: source
    basis: prediction
    test: scalar
    reads: {experiment: scaling_readings, at: {scaling: adaptive_delays, nodes: leaky}}
    options: {span: [12, 300]}
    control:
      name: The chapter's net, with no remedy
      reads: {experiment: scaling_defaults, at: {scaling: none}}
    figure: scaling_by_reading
  scaling_adaptive_delays_find_the_interval:
    says: >-
      With critical nodes, delays that adapt bring the peak to the interval, from 60 to 300 steps.
    source: Hopson 2003, section 2.4.3.4, after Day and Davenport 1993
    origin: source
    basis: tuned
    test: peaks_on_time
    reads: {experiment: scaling_readings, at: {scaling: adaptive_delays, nodes: critical}}
    options: {span: [60, 300]}
    control:
      name: The chapter's net, with no remedy
      reads: {experiment: scaling_defaults, at: {scaling: none}}
    figure: scaling_by_reading
  scaling_adaptive_delays_find_the_interval_leaky:
    says: With leaky nodes, delays that adapt bring the peak to the interval, from 60 to 300 steps.
    source: Hopson 2003, section 2.4.3.4, after Day and Davenport 1993
    origin: source
    basis: tuned
    test: peaks_on_time
    reads: {experiment: scaling_readings, at: {scaling: adaptive_delays, nodes: leaky}}
    options: {span: [60, 300]}
    control:
      name: The chapter's net, with no remedy
      reads: {experiment: scaling_defaults, at: {scaling: none}}
    figure: scaling_by_reading
  scaling_preset_goes_beyond_learning:
    says: >-
      With leaky nodes, preset, frozen weights work at a wide variety of time scales: here, 6 to 200
      steps. They are told the interval.
    source: Hopson 2003, section 2.4.3.4
    origin: source
    basis: tuned
    test: scalar
    reads: {experiment: scaling_readings, at: {scaling: preset, nodes: leaky}}
    options: {span: [6, 200]}
    control:
      name: The chapter's net, with no remedy
      reads: {experiment: scaling_defaults, at: {scaling: none}}
    figure: scaling_by_reading
  scaling_preset_goes_beyond_learning_critical:
    says: >-
      With critical nodes, preset, frozen weights work at a wide variety of time scales: here, 6 to
      200 steps. They are told the interval.
    source: Hopson 2003, section 2.4.3.4
    origin: source
    basis: tuned
    test: scalar
    reads: {experiment: scaling_readings, at: {scaling: preset, nodes: critical}}
    options: {span: [6, 200]}
    control:
      name: The chapter's net, with no remedy
      reads: {experiment: scaling_defaults, at: {scaling: none}}
    figure: scaling_by_reading
  scaling_preset_weights_shrink:
    says: >-
      With critical nodes, the preset input weights for a longer interval are smaller, taking the
      sum of a node's two.
    source: Hopson 2003, section 2.4.3.4
    origin: source
    basis: built_in
    test: weights_shrink_with_interval
    reads: {experiment: scaling_preset_weights, at: {nodes: critical}}
    control:
      name: A net whose input weights stay as they began
      reads: {experiment: frozen_layer, at: {nodes: critical, frozen_layer: input}}
    figure: scaling_by_reading
  scaling_preset_weights_shrink_leaky:
    says: >-
      With leaky nodes, the preset input weights for a longer interval are smaller, taking the sum
      of a node's two.
    source: Hopson 2003, section 2.4.3.4
    origin: source
    basis: built_in
    test: weights_shrink_with_interval
    reads: {experiment: scaling_preset_weights, at: {nodes: leaky}}
    control:
      name: A net whose input weights stay as they began
      reads: {experiment: frozen_layer, at: {nodes: critical, frozen_layer: input}}
    figure: scaling_by_reading
  scaling_preset_spans_three_orders:
    says: >-
      Preset leaky nodes cover the animals' three orders of magnitude, so only learning is at fault.
    source: Our target, for the open problem of Hopson 2003, section 2.4.3.4
    origin: ours
    basis: prediction
    test: scalar
    reads: {experiment: scaling_defaults, at: {scaling: preset}}
    options: {span: [6, 6000]}
    control:
      name: The chapter's net, with no remedy
      reads: {experiment: scaling_defaults, at: {scaling: none}}
    figure: scaling_remedies
  scaling_proportional_learning_spans_two_orders:
    says: >-
      With leaky nodes, our rule of changes in proportion to the weights is scalar from 2 to 200
      steps.
    source: Our target, for the open problem of Hopson 2003, section 2.4.3.4
    origin: ours
    basis: tuned
    test: scalar
    reads: scaling_proportional
    options: {span: [2, 200]}
    control:
      name: The chapter's net, with no remedy
      reads: {experiment: scaling_defaults, at: {scaling: none}}
    figure: scaling_remedies
  scaling_proportional_learning_scales_width:
    says: >-
      With leaky nodes and changes in proportion to the weights, the curve's width is in proportion
      to the interval.
    source: Our target, for the open problem of Hopson 2003, section 2.4.3.4
    origin: ours
    basis: prediction
    test: width_scales
    reads: scaling_proportional
    options: {span: [2, 200]}
    control:
      name: The chapter's net, with no remedy
      reads: {experiment: scaling_defaults, at: {scaling: none}}
    figure: scaling_remedies
  scaling_proportional_learning_widens_critical:
    says: >-
      With critical nodes at their usual gains, our rule of changes in proportion to the weights is
      scalar from 12 to 300 steps.
    source: Our target, for the open problem of Hopson 2003, section 2.4.3.4
    origin: ours
    basis: prediction
    test: scalar
    reads: {experiment: scaling_readings, at: {scaling: proportional_learning, nodes: critical}}
    options: {span: [12, 300]}
    control:
      name: The chapter's net, with no remedy
      reads: {experiment: scaling_defaults, at: {scaling: none}}
    figure: scaling_by_reading
  scaling_multi_rate_spans_three_orders:
    says: Our bank of nodes, each active at its own fixed time, is scalar from 6 to 6,000 steps.
    source: Our target, for the open problem of Hopson 2003, section 2.4.3.4
    origin: ours
    basis: tuned
    test: scalar
    reads: {experiment: scaling_defaults, at: {scaling: multi_rate}}
    options: {span: [6, 6000]}
    control:
      name: The chapter's net, with no remedy
      reads: {experiment: scaling_defaults, at: {scaling: none}}
    figure: scaling_remedies
  scaling_learned_rates_span_four_orders:
    says: >-
      Our net with learned rates is scalar from 6 to 60,000 steps with one setting, if pauses last
      60 or 120 steps.
    source: Our target, for the open problem of Hopson 2003, section 2.4.3.4
    origin: ours
    basis: tuned
    test: scalar
    reads: {experiment: scaling_target, at: {pause: [60, 120]}}
    options: {span: [6, 60000]}
    control:
      name: The same net with rates that do not learn
      reads: fixed_rates
    figure: scaling_learned_rates
  scaling_learned_rates_need_no_long_pause:
    says: Learned rates are as scalar with a pause of 10 steps.
    source: Our target, for the open problem of Hopson 2003, section 2.4.3.4
    origin: ours
    basis: prediction
    test: scalar
    reads: {experiment: scaling_target, at: {pause: 10}}
    options: {span: [6, 60000]}
    control:
      name: The same net with rates that do not learn
      reads: fixed_rates
    figure: scaling_learned_rates
  scaling_learned_rates_need_few_probes:
    says: Learned rates are scalar from 6 to 600 steps when only a tenth of the trials are probes.
    source: Our target, for the open problem of Hopson 2003, section 2.4.3.4
    origin: ours
    basis: prediction
    test: scalar
    reads: {experiment: rates_peaks, at: {probe_fraction: 0.1}}
    options: {span: [6, 600]}
    control:
      name: The same net with rates that do not learn
      reads: fixed_rates
    figure: scaling_learned_rates
  scaling_learned_rates_hold_in_each_run:
    says: Each single net with learned rates times the interval, and not only their mean.
    source: Our target, for the open problem of Hopson 2003, section 2.4.3.4
    origin: ours
    basis: tuned
    test: each_run_times
    reads: {experiment: scaling_target, at: {pause: [60, 120]}}
    options: {span: [6, 60000]}
    control:
      name: The same net with rates that do not learn
      reads: fixed_rates
    figure: scaling_learned_rates
  scaling_learned_rates_are_static:
    says: With learned rates, the curve keeps its peak after a probe, and falls without learning.
    source: Our target, for the open problem of Hopson 2003, section 2.4.3.4
    origin: ours
    basis: tuned
    test: static
    reads: {experiment: rates_peaks, at: {probe_fraction: 0.5}}
    control:
      name: The chapter's net, with leaky nodes
      reads: {experiment: frozen_layer, at: {nodes: leaky, frozen_layer: none}}
    figure: scaling_learned_rates
  scaling_learned_rates_relearn:
    says: After the interval changes tenfold, either way, learned rates find the new one.
    source: Our target, for the open problem of Hopson 2003, section 2.4.3.4
    origin: ours
    basis: built_in
    test: relearns
    reads: scaling_change
    control:
      name: The same net with rates that do not learn
      reads: fixed_rates_change
    figure: scaling_relearning
  scaling_learned_variation_scales:
    says: With learned rates, the variation of single probes scales from 20 to 600 steps.
    source: Our net, in a procedure of Hopson 2003
    origin: ours
    basis: prediction
    test: variation_scales
    reads: rates_probes
    control:
      name: A net with its input weights frozen
      reads: probes_frozen
    figure: rates_single_trials
  scaling_learned_scallop_forms:
    says: With learned rates, an inverted scallop turns into a scallop within ten fixed intervals.
    source: Our net, in a procedure of Hopson 2003
    origin: ours
    basis: prediction
    test: scallop_forms
    reads: rates_acquisition
    control:
      name: Nets that never learn
      reads: {experiment: acquisition_untrained, at: {nodes: leaky}}
  scaling_learned_gap_between_stop_and_reset:
    says: With learned rates, a gap shifts the peak by an amount between stop and reset.
    source: Our net, in a procedure of Hopson 2003
    origin: ours
    basis: built_in
    test: gap_between_stop_and_reset
    reads: rates_gap
    control:
      name: A timer that stops in the gap
      reads: stopped_clock
    figure: rates_gaps
  scaling_learned_gap_linear_in_position:
    says: With learned rates, the peak's shift after a gap is linear in the gap's position.
    source: Our net, in a procedure of Hopson 2003
    origin: ours
    basis: built_in
    test: gap_linear_in_position
    reads: rates_gap
    control:
      name: A timer that stops in the gap
      reads: stopped_clock
    figure: rates_gaps
  scaling_learned_gap_nonlinear_in_length:
    says: With learned rates, the peak's shift after a gap is nonlinear in the gap's length.
    source: Our net, in a procedure of Hopson 2003
    origin: ours
    basis: built_in
    test: gap_nonlinear_in_length
    reads: rates_gap
    control:
      name: A timer that stops in the gap
      reads: stopped_clock
    figure: rates_gaps
