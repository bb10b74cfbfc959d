# The study behind manuscript.tex. Copy this folder anywhere, and run:
#   timingnets run study.yaml
#   pdflatex manuscript && bibtex manuscript && pdflatex manuscript && pdflatex manuscript
studies: []
plugins: [checks.py]
style: {titles: false, notes: false}

study:
  title: Two timers at four intervals
  summary: Do the timing net and a diffusion timer stretch their responding with the interval?

experiments:
  timers:
    model: [timing_net, diffusion]
    protocol: peak
    grid: {interval: [12, 30, 60, 120]}
    replicates: 32
  frozen:
    model: timing_net
    protocol: peak
    set: {frozen_layer: both}
    grid: {interval: [12, 30, 60, 120]}
    replicates: 8

figures:
  curves:
    kind: panels
    title: Responding in probes, against time as a share of the interval
    caption: The timing net is on the left, and the diffusion timer on the right.
    layout: [[net, diffusion]]
    width: 130mm
    panels:
      net: {kind: curves, experiment: timers, at: {model: timing_net}, relative_to: interval}
      diffusion: {kind: curves, experiment: timers, at: {model: diffusion}, relative_to: interval}
  peaks:
    kind: measure
    experiment: timers
    measure: peak_time
    x: interval
    title: The time of the peak follows the interval
    caption: Each line is one model.

claims:
  net:
    says: The net's mean curve peaks on time from 12 to 120 steps, with a width in proportion.
    basis: tuned
    test: keeps_time
    reads: {experiment: timers, at: {model: timing_net}}
    control: &frozen {name: The timing net with frozen weights, reads: frozen}
    figure: curves
  diffusion:
    says: The diffusion timer's mean curve peaks on time over that range, with a width in proportion.
    basis: built_in
    test: keeps_time
    reads: {experiment: timers, at: {model: diffusion}}
    control: *frozen
    figure: curves
