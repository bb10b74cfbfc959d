# These runs fill the gallery's page "Compare models". Every model has its default values.
study:
  title: Models side by side

experiments:
  tour_of_timing_nets:
    model: timing_net
    protocol: tour
    grid: {scaling: [none, learned_rates]}
    replicates: 4
    quick: skip
  tour_of_models:
    model: [timing_net_extended, set, bet, let, hybrid_let, spectral, oscillators, diffusion,
            modular, microstimulus, descriptive, reservoir, rate_net]
    protocol: tour
    replicates: 4
    quick: {model: [set, diffusion], protocol: tour, replicates: 2}
