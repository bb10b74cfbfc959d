# A mixed schedule: the same marker is followed by food after 30 steps or after 240.
# Run it with: timingnets run mixed_schedule.yaml
# docs/schedules.md explains each key.
experiments:
  two_intervals:
    model: timing_net
    protocol: schedule
    set:
      schedule:
        trial_types:
          short: {food: 30}
          long: {food: 240}
          probe: {length: 720}
        phases:
          - name: training
            trials: 400
            types: {short: 0.4, long: 0.4, probe: 0.2}
          - name: test
            trials: 10
            types: probe
            learning: false
    grid: {scaling: [proportional_learning, multi_rate, learned_rates]}
    replicates: 16

figures:
  mixed_schedule:
    kind: timing_net.schedule
    experiment: two_intervals
    title: A mixed schedule with intervals of 30 and 240 steps
