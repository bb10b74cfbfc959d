# The default study. Change it here, or lay a file over it: snakemake --configfile mine.yaml
# config/README.md explains the format, and `timingnets list` shows every parameter's default.
seed: 1

# Each is a file in studies/, with its experiments, figures and claims.
studies:
  - hopson2003
  - remedies
  - rats
  - rivals
  - operant
  - reservoir
  - laje2013
  - consolidation
  - lens
  - theories
  - compare

# Parameters shared by all of a model's experiments, such as `timing_net: {decay: 0.9}`.
models: {}
