# The authors' 166M model and its training, on top of a profile: 'reads=[ncbi,metaberta]'.
defaults: [masked, _self_]

encoder: {k: 6, hidden: 2048, layers: 8, heads: 4, feedforward: 512, positions: rotary, length: 200}
fragments: 7000000
budget: {pretrain_tokens: null}
pretrain:
  optimiser: adamw
  learning_rate: 5.0e-4
  rate_width: null
  weight_decay: 0.01
  dropout: 0.1
  batch_size: 1024  # 64 on each of four devices, four times over
  warmup_steps: 1000
  decay_share: 1.0
