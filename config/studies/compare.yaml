# These runs fill the gallery's page "Compare models". Every model has its default values.
study:
  title: Models side by side
  summary: A few runs of each model in each procedure.

experiments:
  tour_of_nets:
    model: [timing_net, timing_net_critical, timing_net_leaky, timing_net_proportional_steps,
            timing_net_proportional_learning, timing_net_preset, timing_net_slow_nodes,
            timing_net_adaptive_delays, timing_net_multi_rate, timing_net_learned_rates,
            timing_net_extended]
    protocol: tour
    replicates: 4
    quick: skip
  tour_of_timers:
    model: [set, bet, let, hybrid_let, spectral, oscillators, diffusion, modular, descriptive]
    protocol: tour
    replicates: 4
    quick: {model: [set, diffusion], protocol: tour, replicates: 2}
