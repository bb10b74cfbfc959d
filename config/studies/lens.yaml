study:
  title: Lens's time and events
  summary: How the Lens simulator cuts time into intervals, ticks and events.
  finding: >-
    Rohde's manual for the Lens simulator gives rules for cutting time into intervals, ticks and
    events. Our simulator follows them, except that an example can last
    {lens_max_ticks_is_the_product / extra ticks in the longest example} tick longer than the manual
    says, as it can in Lens itself. We also found that Lens's test of a Boltzmann machine gives the
    answer away, so ours does not copy it.
  rests_on: {lens_events_end_at_criterion: reproduced, lens_test_leaks: reproduced}
  picture: lens_story
  result: lens_ticks_refine_one_trajectory
  departure: lens_max_ticks_is_the_product
  borrows: {reservoir: [reservoir_standard]}
  # The tests named here are in tests/ticks/test_page.py.
  unclaimed:
    - says: A feed-forward example is usually one event that is not extended in time.
      source: &page Rohde, Lens manual, Time and Events
      because: This describes common use. See `test_a_feed_forward_example_is_one_event`.
    - says: >-
        An interval may stand for a second or a tenth of one, timeIntervals should just outlast the
        longest example, and 1 to 20 ticks per interval are usual.
      source: *page
      because: This is advice. The figure `lens_convergence` spans 1 to 20 ticks.
    - says: Activations are updated once per tick.
      source: *page
      because: This defines a tick. See `test_activations_are_updated_once_per_tick`.
    - says: Standard and simple recurrent networks can have only one tick per interval.
      source: *page
      because: The Lens program allows more, and so do we. See `test_but_lens_allows_them_more`.
    - says: The intervals and ticks are given when a network is made, or later with setTime.
      source: *page
      because: This describes commands. See `test_intervals_and_ticks_are_given`.
    - says: >-
        dt is set to 1 / ticksPerInterval, users can change it, and dtfixed keeps it through
        setTime.
      source: *page
      because: >-
        This describes commands. See `test_dt_is_one_over_ticks`, `test_the_user_can_change_dt` and
        `test_dtfixed_keeps_dt`.
    - says: The group and unit dtScales default to 1, and the history to maxTicks.
      source: *page
      because: >-
        These are defaults. See `test_group_and_unit_dt_scales` and
        `test_history_length_is_max_ticks`.
    - says: Events give inputs and targets that change over time.
      source: *page
      because: This defines an event. See `test_events_give_inputs_and_targets`.
    - says: An event's times may be fractions of intervals, and are rounded down to ticks.
      source: *page
      because: >-
        Rounding is a setting here, since the Lens program rounds up. See `test_parts_of_intervals`
        and `test_but_lens_rounds_them_up`.
    - says: During grace the network receives no error derivatives.
      source: *page
      because: Stores hold no derivatives. See `test_during_grace_the_network`.
    - says: A NaN time takes the set's, and a group's NaN criterion takes the network's.
      source: *page
      because: These are defaults. See `test_a_nan_time_takes` and `test_a_group_without_its_own`.
    - says: >-
        All groups that have a criterion must meet it, with trainGroupCrit in training and
        testGroupCrit in testing.
      source: *page
      because: >-
        This defines the criterion. See `test_every_group_that_has`, `test_the_standard_criterion`
        and `test_training_uses_train_group_crit`.
    - says: The history also serves the Unit Viewer.
      source: *page
      because: There is no viewer here, and a trace keeps every tick.

experiments:
  lens_sequence:
    model: lens_net
    protocol: examples
    set:
      examples: ../examples/sequence.ex
      type: continuous
      intervals: 10
      ticks_per_interval: 8
      groups:
        - {name: in, size: 2, kind: input}
        - {name: hidden, size: 10}
        - {name: out, size: 1, kind: output}
      projections: [in -> hidden, hidden -> hidden, hidden -> out]
      train_group_crit: 0.1
      test_group_crit: 0.2
      updates: 3000
    replicates: 16
    quick: {replicates: 2}
  lens_grace:
    model: lens_net
    protocol: examples
    set:
      examples: ../examples/follow.ex
      type: continuous
      intervals: 12
      ticks_per_interval: 8
      groups:
        - {name: in, size: 1, kind: input}
        - {name: out, size: 1, kind: output, biases: [-4]}
      projections: [{sender: in, receiver: out, weights: [[8]]}]
      test_group_crit: 0.2
      updates: 0
    grid: {grace_time: [0.5, 2], group_crit_required: [false, true]}
  lens_grain:
    model: lens_net
    protocol: examples
    set: &coupled_units
      examples: ../examples/steps.ex
      type: continuous
      intervals: 7
      groups:
        - {name: in, size: 2, kind: input}
        - {name: out, size: 2, kind: output, biases: [1, -6]}
      projections: [in -> out, {sender: out, receiver: out, weights: [[6, -8], [8, 4]]}]
      weight_range: 2
      updates: 0
    grid: {ticks_per_interval: [1, 2, 5, 10, 20, 400]}
    replicates: 32
    quick: {replicates: 4}
  lens_grain_fixed_dt:
    model: lens_net
    protocol: examples
    set: *coupled_units
    grid: {ticks_per_interval: [1, 2, 5, 10, 20, 400], dt: [0.2]}
    replicates: 8
    quick: skip
  lens_rates:
    model: lens_net
    protocol: examples
    set:
      examples: ../examples/follow.ex
      type: continuous
      intervals: 3
      ticks_per_interval: 10
      groups:
        - {name: in, size: 1, kind: input, init_output: 1}
        - {name: out, size: 2, kind: output, biases: [0, 0], init_output: 0, criterion: none}
      projections: [{sender: in, receiver: out, weights: [[4], [4]]}]
      updates: 0
    grid: {dt: [0.05, 0.1, 0.2], group_dt_scale: [0.5, 1, 2], unit_dt_scale: [0.5, 1, 2]}
  lens_history:
    model: lens_net
    protocol: gradient
    set:
      examples: ../examples/steps.ex
      type: continuous
      intervals: 8
      ticks_per_interval: 5
      groups:
        - {name: in, size: 2, kind: input}
        - {name: hidden, size: 4}
        - {name: out, size: 1, kind: output}
      projections: [in -> hidden, hidden -> hidden, hidden -> out]
    grid: {history_length: [1, 5, 10, 15, 20, 25, 30, 35, 39, 40, 41]}
    replicates: 16
    quick: {grid: {history_length: [1, 10, 20, 41]}, replicates: 2}
  lens_delay:
    model: lens_net
    protocol: examples
    set:
      examples: ../examples/delay.ex
      groups:
        - {name: in, size: 4, kind: input}
        - {name: context, size: 16, kind: elman, source: hidden}
        - {name: hidden, size: 16}
        - {name: out, size: 1, kind: output}
      projections: [in -> hidden, context -> hidden, hidden -> out]
      updates: 4000
    grid: {type: [srn, srbptt], max_time: [1, 2, 4, 8]}
    replicates: 40
    quick: {set: {updates: 500}, replicates: 2}
  lens_boltzmann:
    model: lens_net
    protocol: examples
    set:
      examples: ../examples/xor.ex
      type: boltzmann
      ticks_per_interval: 4
      groups: &machine
        - {name: in, size: 2, kind: input}
        - {name: hidden, size: 8}
        - {name: out, size: 1, kind: output}
      projections: &both_ways [in -> hidden, hidden -> out, out -> hidden]
      init_gain: 0.2
      train_group_crit: 0.002
      learning_rate: 0.2
      updates: 1000
    grid: {clamp_strength: [0.25, 0.5, 0.75, 1], test_sees_targets: [false, true]}
    replicates: 24
    quick: {replicates: 2}
  lens_phases:
    model: lens_net
    protocol: examples
    set:
      examples: ../examples/xor.ex
      type: boltzmann
      ticks_per_interval: 4
      groups: *machine
      projections: *both_ways
      init_gain: 0.2
      clamp_strength: 1
      train_group_crit: 0.002
      learning_rate: 0.2
      updates: 300
      mode: train
      traced_example: 1
    replicates: 8
    quick: {replicates: 1}
  lens_settling:
    model: lens_net
    protocol: examples
    set:
      examples: ../examples/xor.ex
      type: boltzmann
      groups: *machine
      projections: *both_ways
      test_group_crit: 0.002
      min_time: 0
      max_time: 60
      traced_example: 1
      updates: 0
    grid: {settling: [per_tick, per_interval], ticks_per_interval: [1, 2, 4, 8, 16, 32, 64]}
    replicates: 16
    quick: {replicates: 2}
  lens_discrimination:
    model: lens_net
    protocol: discrimination
    replicates: 20
    quick: {set: {updates: 500, test_trials: 128}, replicates: 2}
  lens_first_pulse:
    model: lens_net
    protocol: discrimination
    set: {first_pulse: false}
    replicates: 8
    quick: skip

figures:
  lens_timeline:
    kind: lens.timeline
    experiment: lens_sequence
    title: The events of one example, in a trained continuous network
    caption: >-
      A continuous network, trained to say whether its two inputs differ, on one example of three
      numbered events. Targets appear after each event's grace. An event ends on the first tick,
      from its minTime on, at which the output is within the criterion of its target, or else at its
      maxTime.
  lens_grace_and_criterion:
    kind: lens.timeline
    experiment: lens_grace
    title: Grace longer than minTime, and groupCritRequired
    legend: top
    caption: >-
      One unit that follows its input, on four numbered events, of which event 2 cannot be met. The
      criterion sees the real targets during grace, so a grace longer than minTime can let an event
      end with no tick scored. With groupCritRequired, the first missed event ends the example.
  lens_convergence:
    kind: lens.convergence
    experiment: lens_grain
    title: More ticks per interval follow the same trajectory more finely
    caption: >-
      Two coupled units with random input weights, on one example, with dt set to one over the ticks
      per interval. The heavy black line is the finest clock, and stands in for continuous time.
      The time limit ends the example after 7 intervals.
  lens_history_length:
    kind: lens.history
    experiment: lens_history
    title: A short history saves memory and truncates the gradient
    caption: >-
      Backpropagation through the last ticks of each example, against finite differences of the
      whole error, and the memory that those ticks take. The Lens program does not truncate: it
      reads overwritten ticks.
  lens_boltzmann_phases:
    kind: lens.phases
    experiment: lens_phases
    title: One training event of a Boltzmann machine
    caption: >-
      A machine that has been trained on exclusive or. In the clamped phase the output is held at
      its target, for at most graceTime. The release takes one tick, and returns the free units to
      0.5. In the free phase the machine finds its own answer. In each phase the gain rises afresh,
      and the phase ends once no unit changes by more than the criterion in a tick.
  lens_settling_time:
    kind: lens.settling
    experiment: lens_settling
    title: Settling time against ticks per interval
    legend: lower left
    legend_title: The criterion limits the change
    labels: {per tick: "per tick, as in Lens"}
    colours: {per_tick: "#D55E00", per_interval: "#0072B2"}
    caption: >-
      Untrained Boltzmann machines, with a criterion of 0.002. Lens applies it to the change in one
      tick, which shrinks with the tick, so a finer clock stops the same trajectory earlier. Applied
      to the change per interval, it gives nearly one settling time on all fine clocks.
  lens_boltzmann_leak:
    kind: measure
    experiment: lens_boltzmann
    measure: accuracy
    x: clamp_strength
    title: Lens's test of a Boltzmann machine gives the answer away
    x_label: Clamp strength
    y_limits: [0, 1.02]
    legend: lower right
    legend_title: The test starts from
    labels: {"no": the inputs alone, "yes": "the targets, as in Lens"}
    caption: >-
      Machines that were trained on exclusive or, each tested in both ways. Chance is one half. The
      clamp strength is the share of the way from its target to 0.5 that the release moves an
      output. Below 1, Lens's test begins on the target's side, and scores machines that have not
      learned the task.
  lens_delay_learning:
    kind: measure
    experiment: lens_delay
    measure: accuracy
    x: max_time
    title: A delay that backpropagation through time learns
    x_label: Delay (ticks)
    y_limits: [0.4, 1.02]
    legend: lower left
    legend_title: Errors pass back
    caption: >-
      One network with 16 hidden and 16 context units sees one of two cues, then one of four
      distractors for the delay, and must then report the cue. Chance is one half. Both ways of
      training start from the same weights, and make the same number of updates.
  lens_beside_reservoir:
    kind: lens.discrimination
    experiment: [lens_discrimination, reservoir_standard]
    title: A continuous Lens network and the reservoir on the same trials
    caption: >-
      The poster's interval discrimination, written as Lens events and learned by backpropagation
      through time in a small continuous network, beside the reservoir with the same training and
      test intervals. Choices are drawn near the boundary, which is dashed. The reservoir has noise
      and trains only its readout, in one pass; the Lens network has no noise and trains every
      weight, in many passes. Neither decision is told when the pulses came.
  lens_story:
    kind: panels
    title: Time and events in Lens networks
    layout:
      - [lens_timeline, lens_timeline]
      - [lens_convergence, lens_convergence]
      - [lens_boltzmann_phases, lens_settling_time, lens_delay_learning]
    height: 205mm
    heights: [1.05, 0.85, 1.35]
    panels:
      lens_boltzmann_phases: {legend: bottom}
      lens_settling_time: {legend: bottom}
      lens_delay_learning: {legend: bottom}
    headings:
      lens_timeline: Events end at their criterion
      lens_convergence: More ticks refine one trajectory
      lens_boltzmann_phases: A Boltzmann machine's phases
      lens_settling_time: Settling depends on the ticks
      lens_delay_learning: Learning across a delay
    caption: >-
      (a) A trained continuous network on one example of three events. (b) Two coupled units on
      clocks of different grain. (c) One training event of a Boltzmann machine that has learned
      exclusive or. (d) The time that untrained machines take to settle. (e) A simple recurrent
      network that must keep a cue through a distractor; chance is one half.

claims:
  lens_ticks_refine_one_trajectory:
    says: More ticks per interval simulate the same continuous network at a finer grain.
    source: *page
    origin: source
    basis: built_in
    reads: lens_grain
    control:
      name: A dt that does not follow the ticks
      reads: {experiment: lens_grain_fixed_dt, at: {dt: 0.2}}
    figure: lens_convergence
  lens_dt_scales_multiply:
    says: A unit's rate is the product of the network's dt, its group's dtScale and its own.
    source: *page
    origin: source
    basis: built_in
    reads: lens_rates
  lens_events_end_at_criterion:
    says: An event lasts until its criterion is met, but at least minTime and at most maxTime.
    source: *page
    origin: source
    basis: built_in
    reads: lens_sequence
    figure: lens_timeline
  lens_grace_withholds_targets:
    says: An event has no targets during its graceTime, and has them from then on.
    source: *page
    origin: source
    basis: built_in
    reads: lens_grace
    figure: lens_grace_and_criterion
  lens_long_grace_can_hide_targets:
    says: With graceTime above minTime, an event can end before its targets appear.
    source: *page
    origin: source
    basis: built_in
    reads: lens_grace
    figure: lens_grace_and_criterion
  lens_required_criterion_ends_the_example:
    says: >-
      Under groupCritRequired, and only then, an example ends with the first event that misses its
      criterion.
    source: *page
    origin: source
    basis: built_in
    reads: lens_grace
    figure: lens_grace_and_criterion
  lens_max_ticks_is_the_product:
    says: An example can last for its intervals times its ticks per interval, and no longer.
    source: *page
    origin: source
    basis: built_in
    reads: lens_grain
  lens_history_trades_gradient_for_memory:
    says: Backpropagation uses the history, and a shorter one takes less space.
    source: *page
    origin: source
    basis: built_in
    reads: lens_history
    figure: lens_history_length
  lens_boltzmann_phases_follow_the_clock:
    says: Boltzmann machines use intervals, ticks and events too.
    source: *page
    origin: source
    basis: built_in
    reads: lens_phases
    figure: lens_boltzmann_phases
  lens_finer_ticks_settle_sooner:
    says: >-
      Lens's criterion limits the change in one tick, so the same Boltzmann machine is declared
      settled sooner on a finer clock.
    origin: ours
    basis: prediction
    reads: {experiment: lens_settling, at: {settling: per_tick}}
    control:
      name: A criterion on the change per interval
      reads: {experiment: lens_settling, at: {settling: per_interval}}
    figure: lens_settling_time
  lens_boltzmann_learns:
    says: >-
      With a clamp strength of 1, a Boltzmann machine learns exclusive or, on a test that never sees
      its targets.
    origin: ours
    basis: tuned
    tuned: [learning_rate, updates, init_gain]
    test: lens_learns_its_examples
    reads: {experiment: lens_boltzmann, at: {clamp_strength: 1, test_sees_targets: false}}
    control:
      name: Lens's default clamp strength of 0.5
      reads: {experiment: lens_boltzmann, at: {clamp_strength: 0.5, test_sees_targets: false}}
    figure: lens_boltzmann_leak
  lens_test_leaks:
    says: >-
      At its default clamp strength, Lens's test of a Boltzmann machine gives the answer away, and
      so raises the score.
    origin: ours
    basis: prediction
    reads: {experiment: lens_boltzmann, at: {clamp_strength: 0.5}}
    control:
      name: A clamp strength of 1
      reads: {experiment: lens_boltzmann, at: {clamp_strength: 1}}
    figure: lens_boltzmann_leak
  lens_srbptt_learns_a_delay:
    says: >-
      With backpropagation through time, a simple recurrent network learns to keep a cue through a
      distractor of 8 ticks.
    origin: ours
    basis: tuned
    tuned: &delay_tuning [weight_range, learning_rate, updates]
    test: lens_learns_its_examples
    reads: {experiment: lens_delay, at: {type: srbptt, max_time: 8}}
    control:
      name: The same network, trained within each tick
      reads: {experiment: lens_delay, at: {type: srn, max_time: 8}}
    figure: lens_delay_learning
  lens_srn_misses_the_delay:
    says: Trained within each tick, the same network learns a delay of 1 tick, but not one of 8.
    origin: ours
    basis: tuned
    tuned: *delay_tuning
    test: lens_learns_only_a_short_delay
    options: {short: 1, long: 8}
    reads: {experiment: lens_delay, at: {type: srn}}
    control:
      name: The same network, trained through time
      reads: {experiment: lens_delay, at: {type: srbptt}}
    figure: lens_delay_learning
  lens_learns_interval_discrimination:
    says: >-
      A continuous network of 16 units, trained through time without noise, does the reservoir's
      task at least as well as the poster's 95.75%.
    origin: ours
    basis: tuned
    tuned: [pulse_height, interval_ms, updates]
    reads: lens_discrimination
    control:
      name: The first pulse deleted
      reads: lens_first_pulse
    figure: lens_beside_reservoir
