study:
  title: Shouval and Gavornik's consolidation nets
  summary: >-
    Reward consolidates recurrent weights until activity lasts as long as the wait for it.
  result: spiking_net_learns_each_time
  departure: spiking_net_decoder_finds_reward_time
  tuned: [learning_rate, settling_trials, reward_floor]
  unclaimed:
    - says: Timing matters to behaviour, and its mechanism is unknown.
      source: &abstract Shouval and Gavornik, abstract
      because: It is background, and says nothing of the model.
    - says: Cells in visual cortex learn to predict the time of reward.
      source: *abstract
      because: It reports Shuler and Bear's experiment, whose recordings we do not have.
    - says: Recurrent weights can be tuned to set a net's dynamics.
      source: *abstract
      because: >-
        It is the premise, from Seung (1996). Only recurrent weights learn here, so every claim on
        learning depends on it. `consolidation_weights` shows them.
    - says: At first, reward comes seconds after activity has ended.
      source: *abstract
      because: It describes the task. Our latest reward comes about 1.8 s after untrained activity.
    - says: Coincident activity changes the weights all the time, and reward consolidates the change.
      source: *abstract
      because: >-
        It is the rule's definition, which `consolidation_signals` shows. We keep the change apart
        from the working weights until reward.
    - says: The net's activity inhibits the reward signal.
      source: *abstract
      because: It is an assumption of the rule. What follows without it is a claim of ours.
    - says: Both nets' dynamics are similar to the experimental results.
      source: *abstract
      because: >-
        Without the recordings we can judge only what the abstract says of them in words, which the
        claims above do for both nets.

experiments:
  # Rewards come at 500 and 1000 ms unless stated.
  consolidation_rate_standard:
    model: rate_net
    protocol: reward_timing
    set: {record_details: true}
    replicates: 8
    quick: {set: {trials: 100, test_trials: 3}, replicates: 1}
  consolidation_spiking_standard:
    model: spiking_net
    protocol: reward_timing
    set: {record_details: true}
    replicates: 8
    quick: {set: {trials: 100, test_trials: 3}, replicates: 1}
  consolidation_rate_pairs:
    model: rate_net
    protocol: reward_timing
    grid: {reward_times_ms: [[250, 250], [250, 2000], [350, 1250], [750, 1500], [1750, 2000]]}
    replicates: 8
    quick: {set: {trials: 100, test_trials: 3}, grid: {reward_times_ms: [[250, 2000]]}, replicates: 1}
  consolidation_spiking_pairs:
    model: spiking_net
    protocol: reward_timing
    grid: {reward_times_ms: [[250, 250], [250, 2000], [350, 1250], [750, 1500], [1750, 2000]]}
    replicates: 8
    quick: {set: {trials: 100, test_trials: 3}, grid: {reward_times_ms: [[250, 2000]]}, replicates: 1}
  consolidation_rate_reversal:
    model: rate_net
    protocol: reward_timing
    set: {reversal_trials: 300}
    replicates: 8
    quick: {set: {trials: 100, reversal_trials: 100, test_trials: 3}, replicates: 1}
  consolidation_spiking_reversal:
    model: spiking_net
    protocol: reward_timing
    set: {reversal_trials: 300}
    replicates: 8
    quick: {set: {trials: 100, reversal_trials: 100, test_trials: 3}, replicates: 1}
  consolidation_rate_ablations:
    model: rate_net
    protocol: reward_timing
    set: {trials: 150, trial_ms: 2000, test_trials: 5}
    grid: {reward: [true, false], reward_inhibition: [true, false]}
    replicates: 8
    quick: {set: {trials: 40, test_trials: 3}, replicates: 1}
  consolidation_spiking_ablations:
    model: spiking_net
    protocol: reward_timing
    set: {trials: 150, trial_ms: 2000, test_trials: 5}
    grid: {reward: [true, false], reward_inhibition: [true, false]}
    replicates: 8
    quick: {set: {trials: 40, test_trials: 3}, replicates: 1}
  consolidation_rate_trace:
    model: rate_net
    protocol: reward_timing
    set: {trial_ms: 2000, test_trials: 5}
    grid: {trace_ms: [50, 100, 500, 5000]}
    replicates: 8
    quick: {set: {trials: 100, test_trials: 3}, grid: {trace_ms: [100, 5000]}, replicates: 1}
  consolidation_spiking_trace:
    model: spiking_net
    protocol: reward_timing
    set: {trial_ms: 2000, test_trials: 5}
    grid: {trace_ms: [50, 100, 500, 5000]}
    replicates: 8
    quick: {set: {trials: 100, test_trials: 3}, grid: {trace_ms: [100, 5000]}, replicates: 1}
  consolidation_rate_learning_rate:
    model: rate_net
    protocol: reward_timing
    set: {reward_times_ms: [250, 2000], test_trials: 5}
    grid: {learning_rate: [0.06, 0.2, 0.6, 1.8, 6], settled_share: [0.08, 1]}
    replicates: 3
    quick: {set: {trials: 60}, grid: {learning_rate: [0.6, 1.8]}, replicates: 1}
  consolidation_spiking_learning_rate:
    model: spiking_net
    protocol: reward_timing
    set: {reward_times_ms: [250, 2000], test_trials: 5}
    grid: {learning_rate: [0.001, 0.004, 0.016, 0.064], settled_share: [0.001, 1]}
    replicates: 3
    quick: {set: {trials: 60}, grid: {learning_rate: [0.004, 0.016]}, replicates: 1}
  consolidation_rate_noise:
    model: rate_net
    protocol: reward_timing
    set: {trial_ms: 2000}
    grid: {noise: [0, 0.01, 0.03, 0.06, 0.1]}
    replicates: 3
    quick: {set: {trials: 60, test_trials: 3}, grid: {noise: [0, 0.03]}, replicates: 1}
  consolidation_spiking_noise:
    model: spiking_net
    protocol: reward_timing
    set: {trial_ms: 2000}
    grid: {background_hz: [0, 20, 40, 70]}
    replicates: 3
    quick: {set: {trials: 60, test_trials: 3}, grid: {background_hz: [0, 20]}, replicates: 1}
  # One cue a net, since a second population would add its own noise to the first one's error.
  # The rate net's decoder here has countless spikes, so that it serves as a control.
  consolidation_rate_spread:
    model: rate_net
    protocol: reward_timing
    set: {noise: 0.01, test_trials: 60, readout_hz: 1e8}
    grid: {reward_times_ms: [[250], [500], [1000], [2000]]}
    replicates: 8
    quick: {set: {trials: 100, test_trials: 12}, grid: {reward_times_ms: [[250], [1000]]}, replicates: 1}
  consolidation_spiking_spread:
    model: spiking_net
    protocol: reward_timing
    set: {background_hz: 10, test_trials: 60}
    grid: {reward_times_ms: [[250], [500], [1000], [2000]]}
    replicates: 8
    quick: {set: {trials: 100, test_trials: 12}, grid: {reward_times_ms: [[250], [1000]]}, replicates: 1}
  consolidation_rate_decoder:
    model: rate_net
    protocol: reward_timing
    set: {test_trials: 400}
    grid: {reward_times_ms: [[250], [500], [1000], [2000]]}
    replicates: 8
    quick: {set: {trials: 100, test_trials: 12}, grid: {reward_times_ms: [[250], [1000]]}, replicates: 1}
  consolidation_spiking_decoder:
    model: spiking_net
    protocol: reward_timing
    set: {test_trials: 120}
    grid: {reward_times_ms: [[250], [500], [1000], [2000]]}
    replicates: 8
    quick: {set: {trials: 100, test_trials: 12}, grid: {reward_times_ms: [[250], [1000]]}, replicates: 1}
  consolidation_spiking_followers:
    model: spiking_net
    protocol: reward_timing
    set: {reward_times_ms: [250, 500, 1000, 2000], follower_size: 20, test_trials: 10}
    replicates: 8
    quick: {set: {reward_times_ms: [500, 1000], trials: 100, test_trials: 3}, replicates: 1}
  # Trials long enough to see an unrewarded change decay.
  consolidation_rate_signals:
    model: rate_net
    protocol: reward_timing
    set: {record_details: true, trial_ms: 10000, test_trials: 1}
    replicates: 1
    quick: {set: {trials: 100, trial_ms: 2000}}
  consolidation_spiking_signals:
    model: spiking_net
    protocol: reward_timing
    set: {record_details: true, trial_ms: 10000, test_trials: 1}
    replicates: 1
    quick: {set: {trials: 100, trial_ms: 2000}}

  # Controls: wrong models, which the claims must reject.
  consolidation_rate_constant_rate:
    model: rate_net
    protocol: reward_timing
    set: {reward_times_ms: [250, 2000], settled_share: 1, test_trials: 5}
    replicates: 8
    quick: skip
  consolidation_spiking_constant_rate:
    model: spiking_net
    protocol: reward_timing
    set: {reward_times_ms: [250, 2000], settled_share: 1, test_trials: 5}
    replicates: 8
    quick: skip
  consolidation_rate_spent_rate:
    model: rate_net
    protocol: reward_timing
    set: {reversal_trials: 300, settled_share: 0}
    replicates: 8
    quick: skip
  consolidation_spiking_spent_rate:
    model: spiking_net
    protocol: reward_timing
    set: {reversal_trials: 300, patience_trials: 0, test_trials: 5}
    replicates: 8
    quick: skip
  consolidation_rate_jittered_cue:
    model: rate_net
    protocol: reward_timing
    set: {cue_jitter: 0.1, test_trials: 40}
    grid: {reward_times_ms: [[250], [500], [1000], [2000]]}
    replicates: 8
    quick: skip
  consolidation_spiking_perfect_decoder:
    model: spiking_net
    protocol: reward_timing
    set: {readout_hz: 1e8, readout_criterion: 6, readout_window_ms: 20, test_trials: 30}
    grid: {reward_times_ms: [[250], [500], [1000], [2000]]}
    replicates: 8
    quick: skip
  consolidation_spiking_strong_cue:
    model: spiking_net
    protocol: reward_timing
    set:
      input_ns: 40
      capacitance_pf: 200
      refractory_ms: 2
      cancelling_activity: 20
      end_criterion: 10
      reward_floor: -1
      learning_rate: 1.5e-4
      settling_trials: 35
      settled_share: 0.005
      patience_trials: 0
      change_limit: 0
    replicates: 8
    quick: skip

figures:
  consolidation_story:
    kind: panels
    title: Reward teaches a net how long to stay active
    layout:
      - [activity, activity, accuracy]
      - [consolidation_learning, consolidation_learning, ablations]
      - [consolidation_responses, consolidation_responses, consolidation_responses]
      - [consolidation_decoder, consolidation_decoder, consolidation_decoder]
    panels:
      activity: {kind: consolidation.activity, experiment: consolidation_spiking_standard}
      accuracy: {kind: consolidation.accuracy, experiment: consolidation_spiking_pairs}
      ablations: {kind: consolidation.ablations, experiment: consolidation_spiking_ablations, legend: top}
      consolidation_learning: {legend: upper left}
    height: 230mm
    heights: [1.3, 1.1, 1, 0.95]
    headings:
      activity: Activity learns to last until reward
      accuracy: From 250 to 2000 ms
      consolidation_learning: Both nets settle on each reward time
      ablations: Ablations
      consolidation_responses: Three kinds of response
      consolidation_decoder: A decoder of spikes
    caption: >-
      (a) The spiking net's activity before and after training with rewards at 500 and 1000 ms. (b)
      Its end time for other rewards. (c) The end time over training in both nets. (d) The same for
      the later cue without reward, and without its inhibition. (e) The trained net and two groups
      of cells that we wired to follow it. (f) A decoder's report, and its relative error, which is
      flat if the error is linear. We tuned both nets, and the decoder, for these results.
  consolidation_activity:
    kind: consolidation.activity
    experiment: [consolidation_rate_standard, consolidation_spiking_standard]
    title: Activity before and after training
    caption: >-
      The activity of each cue's own population in test trials with learning off, before and after
      training, and that of the other population after training.
  consolidation_rasters:
    kind: consolidation.rasters
    experiment: consolidation_spiking_standard
    title: Spikes before and after training
    caption: >-
      Spikes of the integrate-and-fire net in one test trial of each cue, before and after training.
  consolidation_learning:
    kind: consolidation.learning
    experiment: [consolidation_rate_standard, consolidation_spiking_standard]
    title: The end of activity over training
    caption: >-
      When activity ends in each training trial. The two cues alternate, and each has its own reward
      time. Rewards are at 500 and 1000 ms. The spiking net overshoots at first, and swings from
      trial to trial until its learning rate has fallen.
  consolidation_accuracy:
    kind: consolidation.accuracy
    experiment: [consolidation_rate_pairs, consolidation_spiking_pairs]
    title: End time against reward time
    caption: >-
      When activity ends in test trials, for pairs of reward times learned with one setting of each
      net. The insets show the error as a share of the reward time.
  consolidation_weights:
    kind: consolidation.weights
    experiment: [consolidation_rate_standard, consolidation_spiking_standard]
    title: The learned weights
    caption: >-
      The recurrent weights after training. The first half of the neurons is driven by the cue with
      the earlier reward, and the second half by the other.
  consolidation_signals:
    kind: consolidation.signals
    experiment: [consolidation_rate_signals, consolidation_spiking_signals]
    title: The decaying weight change and the reward signal
    caption: >-
      Within a trial, at the start and the end of training: the weight change that coincident
      activity leaves for reward to consolidate, and the signal that a reward would give at each
      moment once activity has inhibited it. Learning stops when that signal crosses zero at the
      time of reward.
  consolidation_reversal:
    kind: consolidation.learning
    experiment: [consolidation_rate_reversal, consolidation_spiking_reversal]
    title: Reward times swapped after training
    caption: >-
      The two cues swap their reward times after training. The rate net's learning rate stays low.
      The spiking net's rises again while its reward signal keeps one sign.
  consolidation_reward_ablations:
    kind: consolidation.ablations
    experiment: [consolidation_rate_ablations, consolidation_spiking_ablations]
    title: No reward, and no inhibition of reward
    caption: >-
      When activity ends over training in the intact nets, without reward, and with a reward that
      activity does not inhibit.
  consolidation_trace:
    kind: consolidation.sweep
    experiment: [consolidation_rate_trace, consolidation_spiking_trace]
    log: x
    title: How fast the weight change decays
    caption: >-
      The end time after training, against the decay time of a weight change that has not been
      consolidated. Rewards are at 500 and 1000 ms. A change that decays too soon is gone by then,
      and activity ends as early as it did untrained.
  consolidation_learning_rate:
    kind: consolidation.sweep
    experiment: [consolidation_rate_learning_rate, consolidation_spiking_learning_rate]
    log: x
    title: The learning rate, falling or constant
    caption: >-
      The end time after training with an early and a late reward, against the initial learning
      rate. On the left the rate falls, as it does by default; on the right it stays constant. A
      constant rate does not settle on the late reward. Of the falling rates drawn, only the rate
      net's default of 1.8 brings it to that reward.
  consolidation_noise:
    kind: consolidation.sweep
    experiment: [consolidation_rate_noise, consolidation_spiking_noise]
    title: Background noise
    caption: >-
      The end time after training, against background noise that is present in training and in
      tests.
  consolidation_spread:
    kind: consolidation.spread
    experiment: [consolidation_rate_spread, consolidation_spiking_spread]
    title: The spread of the net's own end time
    caption: >-
      The spread of the end time from trial to trial with background noise, against the reward time.
      It grows faster than the dashed line, which is in proportion to the reward time, because the
      net integrates its noise. Each net has one cue. The spiking net leaves that line mainly at
      2000 ms. The exponents here are for all four times. The spiking net's claim leaves out 250 ms,
      where the cue's own noise adds to the spread; with it, the exponent is under the claim's limit
      of 1.5.
  consolidation_decoder:
    kind: consolidation.decoder
    experiment: [consolidation_rate_decoder, consolidation_spiking_decoder, consolidation_spiking_spread]
    title: The error of a decoder of spikes
    caption: >-
      A population fires Poisson spikes in proportion to the net's activity, and reports when they
      become few. Left: its median report over the reward time. Right: the s.d. of its report over
      that median, which is flat if the error is linear. Each net has one cue. We chose the spiking
      net's criterion to make that error flat, and its decoder then reports early.
  consolidation_responses:
    kind: consolidation.responses
    experiment: consolidation_spiking_followers
    title: Three kinds of response
    caption: >-
      The three kinds of response that Shuler and Bear (2006) recorded in visual cortex, in the
      trained spiking net and two groups of cells that follow it. This goes beyond the abstract. We
      wired the followers, and only the net's recurrent weights learn.

claims:
  rate_net_activity_persists:
    says: >-
      In the rate net, activity ends soon after the cue before training, and persists after it. Weak
      initial weights build in the first half.
    source: *abstract
    origin: source
    basis: tuned
    test: activity_comes_to_persist
    reads: consolidation_rate_standard
    control:
      name: The same net without reward
      reads:
        experiment: consolidation_rate_ablations
        at: {reward: false, reward_inhibition: true}
    tuned: [learning_rate]
    figure: consolidation_activity
  rate_net_learns_each_time:
    says: >-
      In the rate net, each cue's activity learns to end within 2% of its own reward time, in every
      run. The rule's fixed point builds this in.
    source: *abstract
    origin: source
    basis: built_in
    test: activity_ends_at_each_reward
    reads: consolidation_rate_standard
    options: {percent: 2}
    control:
      name: A net whose activity does not inhibit reward
      reads:
        experiment: consolidation_rate_ablations
        at: {reward: true, reward_inhibition: false}
    figure: consolidation_learning
  rate_net_needs_reward:
    says: Without reward, the rate net's weight changes decay and it learns nothing.
    source: *abstract
    origin: source
    basis: built_in
    test: learning_needs_reward
    reads:
      intact:
        experiment: consolidation_rate_ablations
        at: {reward: true, reward_inhibition: true}
      ablated:
        experiment: consolidation_rate_ablations
        at: {reward: false, reward_inhibition: true}
    control:
      name: Reward is left on, and only its inhibition is removed
      reads:
        ablated:
          experiment: consolidation_rate_ablations
          at: {reward: true, reward_inhibition: false}
    tuned: []
    figure: consolidation_reward_ablations
  rate_net_learns_any_pair:
    says: >-
      With one setting, the rate net learns pairs of rewards from 250 to 2000 ms within 2%, in every
      run.
    origin: ours
    basis: tuned
    test: activity_ends_at_any_reward
    reads: consolidation_rate_pairs
    options: {percent: 2}
    control:
      name: A constant learning rate
      reads: consolidation_rate_constant_rate
    figure: consolidation_accuracy
  rate_net_learns_swapped_times:
    says: >-
      When the two cues swap their reward times, the rate net learns the new ones within 2%, in
      every run.
    origin: ours
    basis: tuned
    test: activity_follows_swapped_rewards
    reads: consolidation_rate_reversal
    options: {percent: 2}
    control:
      name: A learning rate that falls to nothing
      reads: consolidation_rate_spent_rate
    tuned: [settled_share, settling_trials]
    figure: consolidation_reversal
  rate_net_needs_inhibition:
    says: Unless activity inhibits reward, the rate net's activity runs away.
    origin: ours
    basis: built_in
    test: learning_needs_inhibited_reward
    reads:
      intact:
        experiment: consolidation_rate_ablations
        at: {reward: true, reward_inhibition: true}
      ablated:
        experiment: consolidation_rate_ablations
        at: {reward: true, reward_inhibition: false}
    control:
      name: Reward is removed along with its inhibition
      reads:
        ablated:
          experiment: consolidation_rate_ablations
          at: {reward: false, reward_inhibition: false}
    tuned: []
    figure: consolidation_reward_ablations
  rate_net_needs_long_trace:
    says: >-
      If the weight change decays in 100 ms, the rate net learns a reward at 500 ms but not one at
      1000 ms.
    origin: ours
    basis: tuned
    test: learning_needs_long_trace
    reads:
      intact:
        experiment: consolidation_rate_trace
        at: {trace_ms: 5000}
      ablated:
        experiment: consolidation_rate_trace
        at: {trace_ms: 100}
    options: {percent: 2}
    control:
      name: A change that decays in 500 ms
      reads:
        ablated:
          experiment: consolidation_rate_trace
          at: {trace_ms: 500}
    tuned: [learning_rate]
    figure: consolidation_trace
  rate_net_decoder_finds_reward_time:
    says: >-
      A decoder of the rate net's activity estimates the reward time, which we read as within 10%.
    source: &talk Shouval, talk at the Santa Fe Institute
    origin: cited
    basis: built_in
    test: decoder_finds_reward_time
    reads: consolidation_rate_decoder
    control:
      name: The same decoder on a net trained without reward
      reads:
        experiment: consolidation_rate_ablations
        at: {reward: false, reward_inhibition: true}
    tuned: [readout_hz, {readout_window_ms: [80, 120]}]
    figure: consolidation_decoder
  rate_net_error_is_linear:
    says: >-
      The error of a decoder of the rate net's activity grows linearly with the reward time. We
      chose the kind of decoder for this.
    source: *talk
    origin: cited
    basis: tuned
    test: decoder_error_is_linear
    reads: consolidation_rate_decoder
    control:
      name: A decoder with countless spikes, on a net with background noise
      reads: consolidation_rate_spread
    tuned: [readout_hz, {readout_window_ms: [80, 120]}]
    figure: consolidation_decoder
  rate_net_spread_follows_theory:
    says: >-
      With background noise, the spread of the rate net's own end time grows with an exponent near
      1.67, as it should in a linear net that integrates its noise.
    origin: ours
    basis: prediction
    test: end_time_spread_has_exponent
    reads: consolidation_rate_spread
    options: {low: 1.52, high: 1.82}
    control:
      name: A net whose only noise is in the strength of its cue
      reads: consolidation_rate_jittered_cue
    tuned: [noise]
    figure: consolidation_spread
  spiking_net_activity_persists:
    says: >-
      In the spiking net, activity ends soon after the cue before training, and persists after it.
      Weak initial weights build in the first half.
    source: *abstract
    origin: source
    basis: tuned
    test: activity_comes_to_persist
    reads: consolidation_spiking_standard
    control:
      name: The same net without reward
      reads:
        experiment: consolidation_spiking_ablations
        at: {reward: false, reward_inhibition: true}
    tuned: [learning_rate]
    figure: consolidation_activity
  spiking_net_learns_each_time:
    says: >-
      In the spiking net, each cue's activity learns to end within 10% of its own reward time, in
      every run.
    source: *abstract
    origin: source
    basis: tuned
    test: activity_ends_at_each_reward
    reads: consolidation_spiking_standard
    options: {percent: 10}
    control:
      name: A net whose activity does not inhibit reward
      reads:
        experiment: consolidation_spiking_ablations
        at: {reward: true, reward_inhibition: false}
    tuned: [learning_rate, settling_trials, cancelling_activity]
    figure: consolidation_learning
  spiking_net_needs_reward:
    says: Without reward, the spiking net's weight changes decay and it learns nothing.
    source: *abstract
    origin: source
    basis: built_in
    test: learning_needs_reward
    reads:
      intact:
        experiment: consolidation_spiking_ablations
        at: {reward: true, reward_inhibition: true}
      ablated:
        experiment: consolidation_spiking_ablations
        at: {reward: false, reward_inhibition: true}
    control:
      name: Reward is left on, and only its inhibition is removed
      reads:
        ablated:
          experiment: consolidation_spiking_ablations
          at: {reward: true, reward_inhibition: false}
    tuned: []
    figure: consolidation_reward_ablations
  spiking_net_learns_any_pair:
    says: >-
      With one setting, the spiking net learns pairs of rewards from 250 to 2000 ms within 10%, in
      every run.
    origin: ours
    basis: tuned
    test: activity_ends_at_any_reward
    reads: consolidation_spiking_pairs
    options: {percent: 10}
    control:
      name: A constant learning rate
      reads: consolidation_spiking_constant_rate
    tuned: [learning_rate, change_limit]
    figure: consolidation_accuracy
  spiking_net_learns_swapped_times:
    says: >-
      When the two cues swap their reward times, the spiking net learns the new ones within 10%, in
      every run.
    origin: ours
    basis: tuned
    test: activity_follows_swapped_rewards
    reads: consolidation_spiking_reversal
    options: {percent: 10}
    control:
      name: A learning rate that never rises again
      reads: consolidation_spiking_spent_rate
    tuned: [{patience_trials: [10, 14]}]
    figure: consolidation_reversal
  spiking_net_needs_inhibition:
    says: Unless activity inhibits reward, the spiking net's activity runs away.
    origin: ours
    basis: built_in
    test: learning_needs_inhibited_reward
    reads:
      intact:
        experiment: consolidation_spiking_ablations
        at: {reward: true, reward_inhibition: true}
      ablated:
        experiment: consolidation_spiking_ablations
        at: {reward: true, reward_inhibition: false}
    control:
      name: Reward is removed along with its inhibition
      reads:
        ablated:
          experiment: consolidation_spiking_ablations
          at: {reward: false, reward_inhibition: false}
    tuned: []
    figure: consolidation_reward_ablations
  spiking_net_needs_long_trace:
    says: >-
      If the weight change decays in 100 ms, the spiking net learns a reward at 500 ms but not one
      at 1000 ms.
    origin: ours
    basis: tuned
    test: learning_needs_long_trace
    reads:
      intact:
        experiment: consolidation_spiking_trace
        at: {trace_ms: 5000}
      ablated:
        experiment: consolidation_spiking_trace
        at: {trace_ms: 100}
    options: {percent: 10}
    control:
      name: A change that decays in 500 ms
      reads:
        ablated:
          experiment: consolidation_spiking_trace
          at: {trace_ms: 500}
    tuned: [change_limit]
    figure: consolidation_trace
  spiking_net_decoder_finds_reward_time:
    says: >-
      A decoder of the spiking net's activity estimates the reward time, which we read as within
      10%.
    source: *talk
    origin: cited
    basis: tuned
    test: decoder_finds_reward_time
    reads: consolidation_spiking_decoder
    control:
      name: The same decoder on a net trained without reward
      reads:
        experiment: consolidation_spiking_ablations
        at: {reward: false, reward_inhibition: true}
    tuned: [readout_criterion]
    figure: consolidation_decoder
  spiking_net_error_is_linear:
    says: >-
      The error of a decoder of the spiking net's activity grows linearly with the reward time. The
      net has no background noise, and we chose the decoder's criterion for this.
    source: *talk
    origin: cited
    basis: tuned
    test: decoder_error_is_linear
    reads: consolidation_spiking_decoder
    control:
      name: A decoder with countless spikes, which reports the net's own end time
      reads: consolidation_spiking_perfect_decoder
    tuned: [readout_criterion]
    figure: consolidation_decoder
  spiking_net_error_is_linear_with_background:
    says: >-
      The error of a decoder of the spiking net's activity is still linear when the net has
      background noise, as the talk's stochastic net may have had.
    source: *talk
    origin: cited
    basis: tuned
    test: decoder_error_is_linear
    reads: consolidation_spiking_spread
    control:
      name: A decoder with countless spikes, which reports the net's own end time
      reads: consolidation_spiking_perfect_decoder
    tuned: [background_hz]
    figure: consolidation_decoder
  spiking_net_spread_follows_theory:
    says: >-
      With background noise, the spread of the spiking net's own end time grows from 500 ms on with
      an exponent between 1.5, for a linear net, and 2.5, the limit for a net that lingers in a
      bottleneck.
    origin: ours
    basis: tuned
    test: end_time_spread_has_exponent
    reads: consolidation_spiking_spread
    options: {low: 1.5, high: 2.5, shortest_ms: 500}
    control:
      name: A net whose only noise is in the spikes of its cue
      reads: consolidation_spiking_decoder
    tuned: [background_hz]
    figure: consolidation_spread
  spiking_net_rates_are_cortical:
    says: >-
      For rewards from 250 to 2000 ms, the spiking net's mean rate stays under 80 Hz, in every run.
    origin: ours
    basis: tuned
    test: firing_is_cortical
    reads: consolidation_spiking_pairs
    control:
      name: A net with a strong cue and a faster membrane
      reads: consolidation_spiking_strong_cue
    tuned: [input_ns]
    figure: consolidation_activity
  spiking_net_shows_three_responses:
    says: >-
      The spiking net and cells that follow it show the three responses recorded in visual cortex: a
      sustained increase, a sustained decrease, and a peak within 20% of the reward time. This goes
      beyond the abstract, and we wired the followers for it.
    source: Shuler and Bear 2006, Science 311:1606
    origin: cited
    basis: tuned
    test: three_kinds_of_response
    reads: consolidation_spiking_followers
    control:
      name: The same cells before training
      reads:
        experiment: consolidation_spiking_followers
        at: {stage: before}
    tuned: [to_inhibitory_ns, to_driven_ns]
    figure: consolidation_responses
