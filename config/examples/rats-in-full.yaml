# The rats' fits with each loss, and more tests of recovery (docs/studies/rats.md).
#   timingnets run losses_compared animals_held_out animals_recovery gains_recovered \
#     --configfile config/examples/rats-in-full.yaml
experiments:
  animals_simulated:
    set: {candidates: 64, descents: 2, cases: 32}
  losses:
    model: animal_fit
    protocol: fit
    set: {dataset: peak_rats, seconds_per_step: 2, training_trials: 300, nodes: leaky}
    grid: {loss: [mean_curve, single_trials, both]}
  gains:
    model: animal_fit
    protocol: recovery
    set:
      dataset: peak_rats
      seconds_per_step: 2
      training_trials: 300
      nets: 2
      cases: 32
      search: {hidden_gain: [0.5, 8], output_gain: [0.02, 2], rate_learning: [0.03, 3]}
      scaling: learned_rates

figures:
  losses_compared: {kind: animals.held_out, experiment: losses}
  gains_recovered: {kind: animals.recovery, experiment: gains}
