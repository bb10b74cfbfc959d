study:
  title: The field's models on one scoreboard
  summary: >-
    Seven classic timers and our nets go through the same 15 phenomena and the same rats' sessions.
    The classic timers are reconstructions, and the extended net was developed on this very battery.
  result: set_transfers_between_labs
  departure: battery_bisection
  tuned: [rate_noise, bias_noise]
  unclaimed:
    - says: Each classic timer accounts for the data in its own papers.
      source: Those papers
      because: Neither their full texts nor their data were at hand.
    - says: Starts and spreads correlate negatively in single probes.
      source: Church, Meck and Gibbon 1994
      because: Only two of the eight rats show it, so the battery asks for their range instead.
    - says: Modular theory describes responding in fixed intervals.
      source: Guilhardi, Yi and Church 2007
      because: It cannot stop responding, so most of the battery does not apply, and it is not built.

experiments:
  # Any experiment with `protocol: battery` joins battery.csv and the battery's figures.
  battery_timers:
    model: &timers [set, bet, let, hybrid_let, spectral, oscillators, diffusion]
    protocol: battery
    quick: {model: [set], protocol: battery, set: {subjects: 2}}
  # The timers' defaults are their values fitted to the peak rats. These are the nets'.
  battery_timing_net:
    model: timing_net
    protocol: battery
    set: {nodes: critical, extinction_rate: 0.004, food_rate: 0.015, loop_gain: 1.139}
    quick: skip
  battery_leaky_net:
    model: timing_net
    protocol: battery
    set: {nodes: leaky, decay: 0.902, extinction_rate: 0.088, food_rate: 0.092}
    quick: skip
  battery_learned_rates:
    model: timing_net
    protocol: battery
    set: {scaling: learned_rates, extinction_rate: 0.074, food_rate: 0.018, hidden_gain: 15.3}
    quick: skip
  battery_extended:
    model: timing_net
    protocol: battery
    set: {variant: extended}
    grid: {without: [nothing, rate_noise, fading, second_node]}
    quick: {set: {subjects: 2}, grid: {without: [nothing]}}

  rivals_fitted:
    model: animal_fit
    protocol: fit
    set: &small_fit
      {descriptive_ramp: true, seconds_per_step: 2, training_trials: 300, candidates: 24, descents: 1, nets: 1, folds: 2, test_nets: 8}
    grid: {dataset: &rats [peak_rats, fixed_interval_rats], timer: *timers}
    quick:
      set: &quick_fit {seconds_per_step: 5, training_trials: 50, candidates: 4, test_nets: 1}
      grid: {dataset: *rats, timer: [set]}
  rivals_nets_fitted:
    model: animal_fit
    protocol: fit
    set: *small_fit
    grid: {dataset: *rats, variant: [standard, leak_scales, extended]}
    quick: {set: *quick_fit, grid: {dataset: *rats, variant: [extended]}}
  extended_held_out:
    model: animal_fit
    protocol: fit
    set: {variant: extended, dataset: peak_rats, candidates: 16, descents: 1}
    quick: skip
  # The values fitted to the peak rats, with nothing fitted again. 0.41 is most timers' fitted ramp.
  rivals_replayed:
    model: animal_fit
    protocol: fit
    set: {search: {}, test_nets: 8}
    grid: {dataset: *rats, ramp: [0, 0.41], timer: *timers}
    quick:
      set: &quick_replay {seconds_per_step: 5, training_trials: 50, test_nets: 1}
      grid: {dataset: *rats, ramp: [0, 0.41], timer: [set]}
  extended_replayed:
    model: animal_fit
    protocol: fit
    set: {variant: extended, search: {}}
    grid: {dataset: *rats}
    quick: {set: *quick_replay}
  extended_range:
    model: timing_net
    protocol: relative_peak
    set: {variant: extended, trials: 1500, probe_fraction: 0.1}
    grid: {interval: [6, 60, 600, 6000, 60000]}
    replicates: 16
    quick: {grid: {interval: [6, 60]}, replicates: 2}
  extended_fixed_rates:
    model: timing_net
    protocol: relative_peak
    set: {variant: extended, trials: 1500, probe_fraction: 0.1, rate_learning: 0}
    grid: {interval: [6, 60, 600]}
    replicates: 8
    quick: skip

figures:
  rivals_story:
    kind: panels
    layout: [[scoreboard, scoreboard, scoreboard], [curves, range, errors]]
    panels:
      scoreboard:
        kind: battery.matrix
        legend: top
      curves:
        kind: animals.compare
        dataset: peak_rats
        experiment: extended_replayed
        legend: upper right
        labels: {Extended net: Net}
      range: &range {kind: curves, experiment: extended_range, normalise: true, band: sem, y_label: Response / peak}
      errors:
        kind: animals.held_out
        experiment: [rivals_fitted, rivals_nets_fitted]
        at: {dataset: peak_rats}
        show: errors
        x_label: Held-out error
        labels: &fitted
          SET, fitted: SET
          BeT, fitted: BeT
          LeT, fitted: LeT
          Hybrid LeT, fitted: Hybrid LeT
          Spectral timing, fitted: Spectral
          Oscillators, fitted: Oscillators
          Diffusion, fitted: Diffusion
          Plain net, fitted: Plain net
          Learned rates, leak scales, fitted: Learned rates
          Extended net, fitted: Extended net
          "Ceiling: the other subjects' mean": The other rats
    heights: [2.2, 1]
    height: 200mm
    quick:
      panels:
        scoreboard: {kind: battery.matrix, legend: top}
        curves: {kind: animals.compare, dataset: peak_rats, experiment: extended_replayed}
        range: *range
        errors: {kind: animals.held_out, experiment: rivals_fitted, at: {dataset: peak_rats}, show: errors}
    title: The field's models on one scoreboard
    caption: >-
      (a) Each model, with one set of values, against 15 phenomena. The rows under the extended net
      each take one of its additions away. (b) The extended net in the peak rats' sessions. (c) Its
      curves from 6 to 60,000 steps. (d) The error for held-out peak rats; each classic timer has a
      descriptive ramp as one more fitted parameter. The classic timers are our reconstructions, and
      the extended net was developed on this battery and these rats.
  battery:
    kind: battery.matrix
    title: Models by phenomena
    caption: >-
      A phenomenon is built in where a model's equations leave it no way to fail. The classic timers
      are reconstructions, so a failure is ours and no verdict on a paper. The rows under the
      extended net each take one of its additions away, with no new fit. The extended net was
      developed on this battery, and the other models were fitted to one mean curve, so this is not
      an even contest. battery.csv has every measurement.
  battery_peak_curves:
    kind: battery.curves
    task: peak
    title: Peak curves at three intervals
    caption: >-
      Mean curves in probes of three intervals, with food on 90% of trials. A model must peak near
      the interval with a width of 0.7 to 1.2 intervals, and must do so at all three with curves
      that coincide. Curves that coincide hide one another, and still fail if they are too narrow.
  battery_spread_curves:
    kind: battery.curves
    task: spread
    title: How starts and stops vary
    caption: >-
      Responses are drawn from each model's output, at one a second at its peak, and each probe's
      start and stop are found as an animal's are. Both standard deviations must grow in proportion
      to the interval, and responding must fall after it.
  battery_fixed_interval_rats_curves:
    kind: battery.curves
    task: fixed_interval_rats
    title: The rats' fixed intervals
    caption: >-
      Each model goes through the sessions of the rats of Guilhardi, Yi and Church (2007). Black is
      their mean over the three intervals. The two phenomena are the scallop, which must be near
      each rat's, and the break point of single trials, which these curves do not show.
  battery_peak_rats_curves:
    kind: battery.curves
    task: peak_rats
    title: The rats' probes
    caption: >-
      Each model goes through the sessions of the rats of Buriticá and Alcalá (2019), with no ramp.
      The verdict is on seven measures of single probes, which battery.csv lists.
  battery_long_probes_curves:
    kind: battery.curves
    task: long_probes
    title: The end of a probe
    caption: >-
      Probes last three intervals or six, and animals respond again towards the end of either. The
      classic timers' descriptive ramp is off.
  battery_first_probe_curves:
    kind: battery.curves
    task: first_probe
    title: The first probe and later ones
    caption: >-
      The first probe follows 400 fixed intervals of 60 s. Animals go on responding through it, and
      stop only in later probes, whose curve must also have their width.
  battery_chance_curves:
    kind: battery.curves
    task: chance
    title: Food on 80% and on 20% of trials
    caption: >-
      Both curves are divided by the peak of the first. Rarer food must lower the peak without
      moving it.
  battery_gaps_curves:
    kind: battery.curves
    task: gaps
    title: Gaps in the marker
    caption: >-
      Food comes at 30 s. Test probes teach nothing. The peak must be delayed by more than the gap,
      and by less than a clock that resets would be.
  battery_mixed_curves:
    kind: battery.curves
    task: mixed
    title: Food at 20 or at 160 s
    caption: >-
      One marker announces either, equally often. The curves are of the long trials. Responding must
      rise near both times, and dip between them. Single trials must do so too, which these means
      do not show.
  battery_change_curves:
    kind: battery.curves
    task: change
    title: A change of interval
    caption: >-
      Probes before the interval goes from 30 to 60 s, then in trials 41 to 60 after that change,
      and after the change back. The peak must have followed each change.
  battery_bisection_curves:
    kind: battery.curves
    task: bisection
    title: Bisection
    caption: >-
      The share of "long" choices, after training with two durations in the ratio of 1 to 4. The two
      phenomena are that the share reaches one half at the geometric mean, and that both pairs have
      the same Weber fraction.
  battery_context_curves:
    kind: battery.curves
    task: context
    title: Two responses for one duration
    caption: >-
      One response is right for 4 s against 1 s, and another for 4 s against 16 s. Then the two are
      offered together. The share of the first response must rise with the duration.
  rivals_peak_errors:
    kind: animals.held_out
    experiment: &fits [rivals_fitted, rivals_nets_fitted]
    at: {dataset: peak_rats}
    show: [errors, differences, timing_errors]
    labels: *fitted
    quick: {labels: {}}
    title: Predicting peak rats that the fit has not seen
    caption: >-
      Errors for held-out rats; each fit sees half of the rats. Each model has a ramp,
      which only describes the late rise and is one more fitted parameter. The
      mean curve cannot rank the best models, so the single-trial measures, which no fit saw, are
      scored too. The extended net's other values were chosen with all of these rats.
      config/full.yaml repeats these fits at full effort.
  rivals_peak_values:
    kind: animals.held_out
    experiment: *fits
    at: {dataset: peak_rats}
    show: [values]
    title: The values fitted to the peak rats
    caption: >-
      Each model's fitted values, within the ranges that were searched. Small dots are the fits to
      each half of the rats. The mean curve cannot settle a value that is marked as not identifiable.
  rivals_fixed_interval_errors:
    kind: animals.held_out
    experiment: *fits
    at: {dataset: fixed_interval_rats}
    show: [errors, differences, timing_errors]
    labels: *fitted
    quick: {labels: {}}
    title: Predicting fixed-interval rats that the fit has not seen
    caption: >-
      Errors for held-out rats of Guilhardi, Yi and Church (2007); each fit sees half of the rats.
      Every model has a descriptive ramp as one more fitted parameter. The ceiling is the
      error of the other rats' mean. The extended net's other values were chosen with all of these
      rats.
  rivals_measures:
    kind: animals.measures
    dataset: peak_rats
    experiment: [rivals_replayed, extended_replayed]
    at: {ramp: 0.41}
    measures: [start, stop, start_sd, stop_sd, start_stop_correlation, start_spread_correlation, middle_spread_correlation]
    title: The seven measures of single probes
    caption: >-
      Each model in the sessions of the rats of Buriticá and Alcalá (2019), with its default values
      and no new fit. The classic timers have their descriptive ramp, and the extended net has none.
      We watched these measures as we developed the extended net.
  rivals_transfer:
    kind: animals.held_out
    experiment: [rivals_replayed, extended_replayed]
    at: {dataset: fixed_interval_rats}
    show: [errors, differences, timing_errors]
    title: From one lab's peak procedure to another's fixed intervals
    caption: >-
      The classic timers keep the values that were fitted to the peak rats, without their descriptive
      ramp and with it. The extended net is there for comparison only, since its values were chosen
      with both datasets.

claims:
  extended_net_is_scalar:
    says: The extended net's curves superpose from 6 to 60,000 steps.
    basis: built_in
    test: scalar
    reads: extended_range
    control: {name: The net with fixed rates, reads: extended_fixed_rates}
    figure: rivals_story
    tuned: []
  extended_net_predicts_held_out_rats:
    says: >-
      With three values fitted to seven of the peak rats, the extended net predicts the eighth
      within 1.1 times the error of the other rats' mean curve, with no ramp. Its other values were
      chosen with all eight rats.
    basis: tuned
    test: near_the_ceiling
    reads: extended_held_out
    control:
      name: Learned rates without the additions
      reads: {experiment: rivals_nets_fitted, at: {dataset: peak_rats, variant: leak_scales}}
    figure: rivals_peak_errors
    tuned: []
  a_ramp_levels_the_timers:
    says: >-
      With a descriptive ramp, SET, BeT, LeT and diffusion all come within 1.3 times the error of the
      other rats' mean curve, so that curve cannot rank them.
    basis: tuned
    test: near_the_ceiling
    options: {most: 1.3}
    reads: {experiment: rivals_fitted, at: {dataset: peak_rats, timer: &best [set, bet, let, diffusion]}}
    control:
      name: The same timers without the ramp
      reads: {experiment: rivals_replayed, at: {dataset: peak_rats, ramp: 0, timer: *best}}
    figure: rivals_peak_errors
    tuned: []
  set_transfers_between_labs:
    says: >-
      With the values fitted to the peak rats, and its descriptive ramp, SET predicts the other
      lab's fixed intervals within 1.3 times the error of the other rats' mean curve.
    basis: prediction
    test: near_the_ceiling
    options: {most: 1.3}
    reads: {experiment: rivals_replayed, at: {dataset: fixed_interval_rats, ramp: 0.41, timer: set}}
    control:
      name: Spectral timing, which is not scalar
      reads: {experiment: rivals_replayed, at: {dataset: fixed_interval_rats, ramp: 0.41, timer: spectral}}
    figure: rivals_transfer
    tuned: []

  # Each phenomenon of animals, asked of the extended net, with a model that must fail it.
  battery_peak_near_interval:
    says: >-
      In probes, the extended net's mean curve peaks near the time of food, and is about an interval
      wide.
    source: Roberts 1981
    origin: cited
    basis: tuned
    test: shows_phenomenon
    options: {phenomenon: peak_near_interval}
    reads: &extended {experiment: battery_extended, at: {without: nothing}}
    control:
      name: The plain net, fitted
      reads: battery_timing_net
    figure: battery_peak_curves
  battery_superposition:
    says: The extended net's curves at 30, 60 and 120 s coincide on relative time.
    source: Gibbon 1977
    origin: cited
    basis: built_in
    test: shows_phenomenon
    options: {phenomenon: superposition}
    reads: *extended
    control:
      name: Oscillators
      reads: {experiment: battery_timers, at: {model: oscillators}}
    figure: battery_peak_curves
  battery_scalar_spread:
    says: >-
      The standard deviations of the extended net's starts and stops grow in proportion to the
      interval.
    source: Lejeune and Wearden 2006
    origin: cited
    basis: built_in
    test: shows_phenomenon
    options: {phenomenon: scalar_spread}
    reads: *extended
    control:
      name: Spectral timing
      reads: {experiment: battery_timers, at: {model: spectral}}
    figure: battery_spread_curves
  battery_scallop:
    says: In fixed intervals, the extended net's responding rises as the rats' does.
    source: Guilhardi, Yi and Church 2007
    origin: cited
    basis: tuned
    test: shows_phenomenon
    options: {phenomenon: scallop}
    reads: *extended
    control:
      name: Spectral timing
      reads: {experiment: battery_timers, at: {model: spectral}}
    figure: battery_fixed_interval_rats_curves
  battery_break_and_run:
    says: >-
      In single fixed intervals, the extended net starts to respond about two thirds of the way, and
      that point varies.
    source: Schneider 1969
    origin: cited
    basis: tuned
    test: shows_phenomenon
    options: {phenomenon: break_and_run}
    reads: *extended
    control:
      name: Spectral timing
      reads: {experiment: battery_timers, at: {model: spectral}}
    figure: battery_fixed_interval_rats_curves
  battery_single_trials:
    says: All seven measures of the extended net's single probes lie within the rats' range.
    source: Church, Meck and Gibbon 1994
    origin: cited
    basis: tuned
    test: shows_phenomenon
    options: {phenomenon: single_trials}
    reads: *extended
    control:
      name: The net without noise in its rates
      reads: {experiment: battery_extended, at: {without: rate_noise}}
    figure: battery_peak_rats_curves
  battery_resurgence:
    says: >-
      The extended net's responding rises again towards the end of a probe, whether it lasts three
      intervals or six.
    source: Sanabria and Killeen 2007
    origin: cited
    basis: tuned
    test: shows_phenomenon
    options: {phenomenon: resurgence}
    reads: *extended
    control:
      name: The net with no reward at a trial's end
      reads: {experiment: battery_extended, at: {without: fading}}
    figure: battery_long_probes_curves
  battery_learned_stops:
    says: The extended net responds throughout its first probe, and learns to stop in later ones.
    source: Balci et al. 2009
    origin: cited
    basis: tuned
    test: shows_phenomenon
    options: {phenomenon: learned_stops}
    reads: *extended
    control:
      name: SET
      reads: {experiment: battery_timers, at: {model: set}}
    figure: battery_first_probe_curves
  battery_time_and_rate:
    says: Rarer food lowers the extended net's peak and does not move it.
    source: Roberts 1981
    origin: cited
    basis: tuned
    test: shows_phenomenon
    options: {phenomenon: time_and_rate}
    reads: *extended
    control:
      name: BeT
      reads: {experiment: battery_timers, at: {model: bet}}
    figure: battery_chance_curves
  battery_gaps:
    says: >-
      A gap delays the extended net's peak by more than a stopped clock would, and by less than a
      reset one.
    source: Cabeza de Vaca, Brown and Hemmes 1994
    origin: cited
    basis: built_in
    test: shows_phenomenon
    options: {phenomenon: gaps}
    reads: *extended
    control:
      name: Spectral timing
      reads: {experiment: battery_timers, at: {model: spectral}}
    figure: battery_gaps_curves
  battery_mixed_intervals:
    says: With food at 20 or 160 s, the extended net's responding has two peaks.
    source: Whitaker, Lowe and Wearden 2003
    origin: cited
    basis: tuned
    test: shows_phenomenon
    options: {phenomenon: mixed_intervals}
    reads: *extended
    control:
      name: The net with one bank for food
      reads: {experiment: battery_extended, at: {without: second_node}}
    figure: battery_mixed_curves
  battery_changed_interval:
    says: The extended net's peak follows a change of interval within 60 trials, both ways.
    source: Lejeune et al. 1997
    origin: cited
    basis: tuned
    test: shows_phenomenon
    options: {phenomenon: changed_interval}
    reads: *extended
    control:
      name: Spectral timing
      reads: {experiment: battery_timers, at: {model: spectral}}
    figure: battery_change_curves
  battery_bisection:
    says: The extended net bisects durations at their geometric mean.
    source: Church and Deluty 1977
    origin: cited
    basis: prediction
    test: shows_phenomenon
    options: {phenomenon: bisection}
    reads: *extended
    control:
      name: The plain net, fitted
      reads: battery_timing_net
    figure: battery_bisection_curves
  battery_weber_law:
    says: The extended net's Weber fraction of bisection is the same for 2 to 8 s as for 4 to 16 s.
    source: Church and Deluty 1977
    origin: cited
    basis: built_in
    test: shows_phenomenon
    options: {phenomenon: weber_law}
    reads: *extended
    control:
      name: Spectral timing
      reads: {experiment: battery_timers, at: {model: spectral}}
    figure: battery_bisection_curves
  battery_context:
    says: >-
      Of two responses that the extended net learned for 4 s, longer durations favour the one that
      was paired with 1 s.
    source: Arantes and Machado 2008
    origin: cited
    basis: tuned
    test: shows_phenomenon
    options: {phenomenon: context}
    reads: *extended
    control:
      name: SET
      reads: {experiment: battery_timers, at: {model: set}}
    figure: battery_context_curves
