study:
  title: Models beside rats
  summary: >-
    The nets go through the real sessions of two public studies of rats, are fitted to them, and are
    asked to predict a rat that the fit has not seen.
  result: animals_leaky_net_peaks_with_rats
  departure: animals_nets_predict_held_out_rats
  tuned: []
  unclaimed:
    - says: Delaying the food widens generalisation in the peak procedure.
      source: Buriticá and Alcalá 2019
      because: Only the baseline's sessions were used.
    - says: How responding is acquired over sessions, and how the rats lick.
      source: Guilhardi, Yi and Church 2007
      because: Only head entries in sessions 26 to 30 were used.

experiments:
  # At 2 s a step, every interval lies in the plain net's range.
  animals_unfitted:
    model: animal_fit
    protocol: fit
    set:
      <<: &rats {seconds_per_step: 2, training_trials: 300}
      search: {}
    grid: {scaling: [none, learned_rates], dataset: [peak_rats, fixed_interval_rats]}
    quick: &quick_replay {set: {seconds_per_step: 5, training_trials: 50, test_nets: 2}}
  animals_unfitted_leaky:
    model: animal_fit
    protocol: fit
    set: {<<: *rats, nodes: leaky, search: {}}
    grid: {dataset: [peak_rats, fixed_interval_rats]}
    quick: *quick_replay
  animals_fitted:
    model: animal_fit
    protocol: fit
    set: {<<: *rats, dataset: peak_rats}
    grid: {scaling: [none, learned_rates]}
    quick: &quick_fit
      set: {seconds_per_step: 5, training_trials: 50, candidates: 4, descents: 1, nets: 1, folds: 2, test_nets: 2}
  animals_fitted_leaky:
    model: animal_fit
    protocol: fit
    set: {<<: *rats, dataset: peak_rats, nodes: leaky}
    quick: *quick_fit
  # Not the rats' sessions: every pause lasts 80 s, and food comes as soon as it is due.
  animals_idealised:
    model: animal_fit
    protocol: fit
    set: {<<: *rats, dataset: peak_rats, scaling: learned_rates, pause: 40, own_food_times: false}
    quick: skip
  animals_unrewarded:
    model: animal_fit
    protocol: fit
    set: {<<: *rats, dataset: fixed_interval_rats, food_rate: 0, search: {}, test_nets: 4}
    quick: skip
  animals_simulated:
    model: animal_fit
    protocol: recovery
    set: {<<: *rats, dataset: peak_rats, candidates: 48, descents: 1, nets: 2, cases: 16}
    grid: {scaling: [none, learned_rates]}
    quick:
      set: {seconds_per_step: 5, training_trials: 50, candidates: 4, nets: 1, cases: 3}
      grid: {scaling: [learned_rates]}

figures:
  animals_story:
    kind: panels
    layout: [[peak, fixed], [errors, errors], [single_trials, single_trials]]
    widths: [2, 3]
    style: {notes: false}
    panels:
      peak:
        kind: animals.compare
        dataset: peak_rats
        experiment: &fitted [animals_fitted, animals_fitted_leaky]
      fixed:
        kind: animals.compare
        dataset: fixed_interval_rats
        experiment: &unfitted [animals_unfitted, animals_unfitted_leaky]
      errors: {kind: animals.held_out, experiment: *fitted, show: [errors, differences, timing_errors]}
      single_trials:
        kind: animals.measures
        dataset: peak_rats
        experiment: *fitted
        measures: [start, stop, start_sd, stop_sd, start_stop_correlation, middle_spread_correlation]
    headings:
      peak: Fitted to probes
      fixed: Not fitted, on fixed intervals
      errors: Predicting a rat that the fit has not seen
      single_trials: Single probes, which were not fitted
    title: The nets in rats' real sessions
    caption: >-
      Each net meets each rat's own trials, food times and pauses. (a) Mean curves of the peak
      procedure, with the nets fitted to them. (b) Three cued fixed intervals of another study, with
      the nets at their standard values. (c) Errors on held-out rats. The other rats' mean is the
      ceiling, which is about as well as any prediction can do. (d) Starts and stops of single
      probes. Bands and bars are 95% intervals from resampling the rats, and small dots are single
      rats. Each net's curve is scaled by the factor that fits best.
  animals_curves:
    kind: animals.compare
    dataset: [peak_rats, fixed_interval_rats]
    experiment: &all [animals_unfitted, animals_unfitted_leaky, animals_fitted, animals_fitted_leaky]
    title: Response curves of rats and nets
    caption: >-
      Mean response curves of rats in the peak procedure (Buriticá and Alcalá 2019) and on three
      cued fixed intervals (Guilhardi, Yi and Church 2007), with nets that met the same trials and
      pauses. In the peak procedure, dashed nets have their standard values and solid ones were
      fitted. Each net's curve is multiplied by the factor that brings it closest to the rats'. The
      vertical line marks when food is due.
  animals_measures:
    kind: animals.measures
    dataset: [peak_rats, fixed_interval_rats]
    experiment: *all
    title: Rats and nets, measured alike
    caption: >-
      Peak time and width from a Gaussian plus a ramp, starts and stops from a low-high-low fit of
      single probes, break points of single fixed intervals, and how far the three fixed-interval
      curves are from one shape. Nets respond at random in proportion to their output, at each rat's
      peak rate, and their responses are measured by the same code as the rats'. Open dots are nets
      at their standard values. A net whose curve has no peak has no dot for it.
  animals_held_out:
    kind: animals.held_out
    experiment: *fitted
    title: Predicting rats that the fit has not seen
    caption: >-
      Above: how far each net, fitted to the mean curve of seven rats, is from the eighth. The other
      rats' mean shows how well a prediction can do. Below: the fitted values. One that is marked
      as at a bound, or as not identifiable, should not be interpreted.
  animals_recovery:
    kind: animals.recovery
    experiment: animals_simulated
    title: Parameters recovered from simulated rats
    caption: >-
      Groups of simulated rats were made from nets with known parameters, in the peak rats' own
      sessions, and fitted as the real ones are. Dots along the dashed line mean that a parameter is
      recovered; a cloud means that the mean curve does not identify it. The plain net's loop gain
      is not recovered.

claims:
  animals_fitted_nets_peak_with_rats:
    says: Fitted to the rats, the plain net and learned rates both peak within 12% of when the rats do, and then fall below half.
    source: &peak Ours, on the rats of Buriticá and Alcalá 2019
    origin: ours
    basis: tuned
    test: peaks_with_the_animals
    reads: animals_fitted
    control: &not_fitted
      name: The same nets, not fitted
      reads: {experiment: animals_unfitted, at: {dataset: peak_rats}}
    figure: animals_curves
  animals_leaky_net_peaks_with_rats:
    says: >-
      Fitted to the rats' mean curve, Hopson's net with leaky nodes peaks within 12% of when the
      rats do, and then falls below half.
    source: *peak
    origin: ours
    basis: tuned
    test: peaks_with_the_animals
    reads: animals_fitted_leaky
    control: &leaky_not_fitted
      name: The same net, not fitted
      reads: {experiment: animals_unfitted_leaky, at: {dataset: peak_rats}}
    figure: animals_curves
  animals_nets_predict_held_out_rats:
    says: A fitted net predicts a held-out rat about as well as the other rats' mean curve does.
    source: *peak
    origin: ours
    basis: prediction
    test: near_the_ceiling
    options: {most: 1.25}
    reads: animals_fitted
    control: *not_fitted
    figure: animals_held_out
  animals_leaky_net_predicts_held_out_rats:
    says: With leaky nodes, the fitted plain net predicts a held-out rat about as well as the other rats do.
    source: *peak
    origin: ours
    basis: prediction
    test: near_the_ceiling
    options: {most: 1.25}
    reads: animals_fitted_leaky
    control: *leaky_not_fitted
    figure: animals_held_out
  animals_idealised_sessions_flatter_learned_rates:
    says: >-
      Learned rates seem to predict the rats better when given long pauses and punctual food than in
      the rats' real sessions.
    source: *peak
    origin: ours
    basis: prediction
    test: predicts_better
    reads:
      better: animals_idealised
      worse: {experiment: animals_fitted, at: {scaling: learned_rates}}
    control:
      name: Learned rates in the real sessions, not fitted
      reads:
        better: {experiment: animals_unfitted, at: {scaling: learned_rates, dataset: peak_rats}}
  animals_nets_rise_late_in_probes:
    says: Like the rats, the fitted nets fall after their peak and then respond more again.
    source: *peak
    origin: ours
    basis: prediction
    test: rises_late_in_probes
    reads: animals_fitted
    control: *not_fitted
    figure: animals_curves
  animals_nets_start_and_stop_like_rats:
    says: >-
      Fitted to the mean curve alone, the nets' starts and stops, with their spreads and
      correlations, lie within the rats' range.
    source: *peak
    origin: ours
    basis: prediction
    test: single_trials_are_the_animals
    reads: animals_fitted
    control: *not_fitted
    figure: animals_measures
  animals_plain_net_superposes_like_rats:
    says: The plain net's curves at 30, 60 and 120 s superpose as closely as the rats' do.
    source: &fixed Ours, on the rats of Guilhardi, Yi and Church 2007
    origin: ours
    basis: prediction
    test: superposes_like_the_animals
    reads: {experiment: animals_unfitted, at: {scaling: none, dataset: fixed_interval_rats}}
    control: {name: The same net when food teaches it nothing, reads: animals_unrewarded}
    figure: animals_measures
  animals_leaky_net_superposes_like_rats:
    says: With leaky nodes, the plain net's curves superpose as closely as the rats' do.
    source: *fixed
    origin: ours
    basis: prediction
    test: superposes_like_the_animals
    reads: {experiment: animals_unfitted_leaky, at: {dataset: fixed_interval_rats}}
    control: &plain_in_fixed_intervals
      name: The plain net, not fitted
      reads: {experiment: animals_unfitted, at: {scaling: none, dataset: fixed_interval_rats}}
    figure: animals_measures
  animals_learned_rates_superpose_like_rats:
    says: >-
      With learned rates, curves at 30, 60 and 120 s superpose as closely as the rats' do. The rule
      for the rates aims at this.
    source: *fixed
    origin: ours
    basis: built_in
    test: superposes_like_the_animals
    reads: {experiment: animals_unfitted, at: {scaling: learned_rates, dataset: fixed_interval_rats}}
    control: *plain_in_fixed_intervals
    figure: animals_measures
