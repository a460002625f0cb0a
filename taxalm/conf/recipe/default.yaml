# @package _global_
recipe: default
match_names: true
pretrain:
  optimiser: muon
  learning_rate: 1.2e-2
  rate_width: 64
  weight_decay: 0.03
  dropout: 0.0
  batch_size: 32
  warmup_steps: 50
  decay_share: 0.7
  max_epochs: 20
  eval_every: 1
  eval_unit: epochs
  patience: 10
finetune:
  optimiser: adamw
  learning_rate: 1.0e-3
  rate_width: 64
  weight_decay: 0.1
  dropout: 0.0
  batch_size: 32
  warmup_steps: 10
  decay_share: 1.0
  max_epochs: 20
  eval_every: 1
  eval_unit: epochs
  patience: 5
  min_steps_per_epoch: 12
  pooling: mean
  batch_by: community
  centre_by_covariate: true
  interaction: true
  probe_start: true
  linear_path: true
  average_with_start: true
  thresholds: true
