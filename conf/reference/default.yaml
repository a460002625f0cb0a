# The benchmark across studies, and the model of `taxalm annotate`. Both need data=open.
methods: [one_study_forest, pooled_linear, pooled_forest, signature, network,
          network_from_scratch, network_from_scratch_unaugmented]
reports: [transfer]
models: [reference]
left_out: [tara_oceans]  # collections that state no licence
folds: 5
recipe:
  width: 256
  pretraining_steps: 600
  steps: 1000
  learning_rate: 3.0e-3
  weight_decay: 0.1
  dropout: 0.2
  augment: true
  seed: 0
