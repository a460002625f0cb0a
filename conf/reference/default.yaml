# The benchmark across studies, and the model of `taxalm annotate`. Both need data=open.
methods: [one_study_forest, pooled_linear, pooled_forest, signature]  # for conditions
holdouts: [habitats]
reports: [transfer]
models: [reference]
left_out: [tara_oceans]  # collections that state no licence
folds: 5
# One network is trained without each list of kinds. taxalm/reference/kinds.py names them.
held_out_kinds:
  - [insect, wastewater, root, rodent gut]
  - [marine invertebrate, vagina, leaf, bird gut, sediment]
  - [food, fish or reptile gut, alga, primate gut, air, brine or biofilm]
recipe:
  width: 256
  steps: 2000
  learning_rate: 1.5e-3
  weight_decay: 0.1
  dropout: 0.3
  augment: true
  simulated: 0.6  # the share of a habitat's training samples that come from lists of typical taxa
  seed: 0
