# The rats' fits with each loss, and tests of recovery in their sessions (docs/fitting.md).
#   timingnets run rats-in-full.yaml
experiments:
  losses:
    model: animal_fit
    protocol: fit
    set: &rats {dataset: peak_rats, seconds_per_step: 2, training_trials: 1000}
    grid: {loss: [mean_curve, single_trials, both]}
  simulated:
    model: animal_fit
    protocol: recovery
    set: {<<: *rats, nets: 2, cases: 32}
  confusion:
    model: animal_fit
    protocol: model_recovery
    set: {<<: *rats, training_trials: 300, descents: 1}
    grid: {made_by: [set, let, diffusion], timer: [set, let, diffusion]}

figures:
  losses_compared: {kind: animals.held_out, experiment: losses}
  values_recovered: {kind: animals.recovery, experiment: simulated}
  which_wins: {kind: animals.model_recovery, experiment: confusion}
