# What the generated methods cite. A field that we could not check is left out.
# config/references.py lists the fields.
models:
  timing_net: [hopson2003]
  diffusion: [simen2011]
  set: [gibbon1984]
  bet: [killeen1988]
  let: [machado1997]
  hybrid_let: [machado2009]
  spectral: [grossberg1989]
  oscillators: [church1990]
  modular: [guilhardi2007]
  microstimulus: [ludvig2008]
  reservoir: [nikiforou, sussillo2009]
  innate_net: [laje2013, vitay2016]
  rate_net: [shouval]
  spiking_net: [shouval, cone2021]
  lens_net: [rohde]
procedures:
  bisection: [church1977]
  battery: [church1994, church1977, guilhardi2007, buritica2019]
  scoreboard: [church1994, guilhardi2007, buritica2019]
  serial_intervals: [mello2015]
  single_trials: [church1994]
  switch: [balci2009]
  free_operant: [bizo1995]
datasets:
  peak_rats: [buritica2019]
  fixed_interval_rats: [guilhardi2007]
# Beyond what their models, procedures and datasets cite.
studies:
  remedies: [day1993, killeen1988, rivest2011, simen2011]
  rats: [church1994]
  consolidation: [shuler2006]

references:
  balci2009:
    authors: ["Balci, F.", "Freestone, D.", "Gallistel, C. R."]
    title: Risk assessment in man and mouse
    journal: Proceedings of the National Academy of Sciences
    year: 2009
  bizo1995:
    authors: ["Bizo, L. A.", "White, K. G."]
    title: Biasing the pacemaker in the behavioral theory of timing
    journal: Journal of the Experimental Analysis of Behavior
    year: 1995
  buritica2019:
    authors: ["Buriticá, J.", "Alcalá, E."]
    title: Increased generalization in a peak procedure after delayed reinforcement
    journal: Behavioural Processes
    volume: 169
    pages: 103978
    year: 2019
  church1977:
    authors: ["Church, R. M.", "Deluty, M. Z."]
    title: Bisection of temporal intervals
    journal: "Journal of Experimental Psychology: Animal Behavior Processes"
    volume: 3
    pages: 216-228
    year: 1977
    doi: 10.1037/0097-7403.3.3.216
  church1990:
    authors: ["Church, R. M.", "Broadbent, H. A."]
    title: Alternative representations of time, number, and rate
    journal: Cognition
    volume: 37
    pages: 55-81
    year: 1990
  church1994:
    authors: ["Church, Russell M.", "Meck, Warren H.", "Gibbon, John"]
    title: Application of scalar timing theory to individual trials
    journal: "Journal of Experimental Psychology: Animal Behavior Processes"
    volume: 20
    pages: 135-155
    year: 1994
    doi: 10.1037/0097-7403.20.2.135
  cone2021:
    authors: ["Cone, Ian", "Shouval, Harel Z."]
    title: >-
      Learning precise spatiotemporal sequences via biophysically realistic learning rules in a
      modular, spiking network
    journal: eLife
    volume: 10
    year: 2021
    doi: 10.7554/eLife.63751
  day1993:
    authors: ["Day, Shawn P.", "Davenport, Michael R."]
    title: Continuous-time temporal back-propagation with adaptable time delays
    journal: IEEE Transactions on Neural Networks
    volume: 4
    pages: 348-354
    year: 1993
    doi: 10.1109/72.207622
  gibbon1984:
    authors: ["Gibbon, J.", "Church, R. M.", "Meck, W. H."]
    title: Scalar timing in memory
    journal: Annals of the New York Academy of Sciences
    volume: 423
    pages: 52-77
    year: 1984
    doi: 10.1111/j.1749-6632.1984.tb23417.x
  grossberg1989:
    authors: ["Grossberg, S.", "Schmajuk, N. A."]
    title: Neural dynamics of adaptive timing and temporal discrimination during associative learning
    journal: Neural Networks
    volume: 2
    pages: 79-102
    year: 1989
  guilhardi2007:
    authors: ["Guilhardi, Paulo", "Yi, Linlin", "Church, Russell M."]
    title: A modular theory of learning and performance
    journal: Psychonomic Bulletin & Review
    volume: 14
    year: 2007
  hopson2003:
    type: incollection
    authors: ["Hopson, J. W."]
    title: "General learning models: timing without a clock"
    booktitle: Functional and Neural Mechanisms of Interval Timing
    editors: ["Meck, W. H."]
    publisher: CRC Press
    note: Chapter 2
    year: 2003
  killeen1988:
    authors: ["Killeen, P. R.", "Fetterman, J. G."]
    title: A behavioral theory of timing
    journal: Psychological Review
    volume: 95
    pages: 274-295
    year: 1988
  laje2013:
    authors: ["Laje, Rodrigo", "Buonomano, Dean V."]
    title: Robust timing and motor patterns by taming chaos in recurrent neural networks
    journal: Nature Neuroscience
    volume: 16
    pages: 925-933
    year: 2013
    doi: 10.1038/nn.3405
  ludvig2008:
    authors: ["Ludvig, E. A.", "Sutton, R. S.", "Kehoe, E. J."]
    title: Stimulus representation and the timing of reward-prediction errors in models of the dopamine system
    journal: Neural Computation
    volume: 20
    year: 2008
  machado1997:
    authors: ["Machado, A."]
    title: Learning the temporal dynamics of behavior
    journal: Psychological Review
    volume: 104
    pages: 241-265
    year: 1997
    doi: 10.1037/0033-295X.104.2.241
  machado2009:
    authors: ["Machado, A.", "Malheiro, M. T.", "Erlhagen, W."]
    title: "Learning to time: a perspective"
    journal: Journal of the Experimental Analysis of Behavior
    volume: 92
    pages: 423-458
    year: 2009
  mello2015:
    authors: ["Mello, G. B. M.", "Soares, S.", "Paton, J. J."]
    title: A scalable population code for time in the striatum
    journal: Current Biology
    volume: 25
    pages: 1113-1122
    year: 2015
  vitay2016:
    authors: ["Vitay, Julien"]
    title: "[Re] Robust timing and motor patterns by taming chaos in recurrent neural networks"
    journal: ReScience
    volume: 2
    year: 2016
  nikiforou:
    authors: ["Nikiforou, Kyriacos", "Mediano, Pedro A. M.", "Shanahan, Murray"]
    title: Recurrent Neural Networks for Interval Duration Discrimination Task
    note: Poster, Imperial College London
  rivest2011:
    type: misc
    authors: ["Rivest, F.", "Bengio, Y."]
    title: Adaptive drift-diffusion process to learn time intervals
    note: "arXiv:1103.2382"
    year: 2011
  rohde:
    type: manual
    authors: ["Rohde, Douglas"]
    title: "Lens manual, Special Topics: Time and Events"
  shouval:
    authors: ["Shouval, Harel Z.", "Gavornik, Jeff"]
    title: Learning Reward Timing using Reinforced Consolidation of Synaptic Plasticity
    note: Abstract
  shuler2006:
    authors: ["Shuler, Marshall G.", "Bear, Mark F."]
    title: Reward timing in the primary visual cortex
    journal: Science
    volume: 311
    pages: 1606
    year: 2006
  simen2011:
    authors: ["Simen, Patrick", "Balci, Fuat", "deSouza, Laura", "Cohen, Jonathan D.", "Holmes, Philip"]
    title: A model of interval timing by neural integration
    journal: The Journal of Neuroscience
    volume: 31
    pages: 9238-9253
    year: 2011
    doi: 10.1523/JNEUROSCI.3121-10.2011
  sussillo2009:
    authors: ["Sussillo, David", "Abbott, L. F."]
    title: Generating coherent patterns of activity from chaotic neural networks
    journal: Neuron
    volume: 63
    pages: 544-557
    year: 2009
    doi: 10.1016/j.neuron.2009.07.018
