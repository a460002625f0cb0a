# The paper's objective, corpus and pooling in a small transformer, on top of a profile:
# 'reads=[local,masked]'.
objective: masked
corpus: data/raw/reads/${reads.name}/genomes
encoder: {hidden: 128, layers: 2, pooling: penultimate}
views: {pairs: 16}  # of fine-tuning; layers cost far more for each window
pretrain: {learning_rate: 4.0e-3, rate_width: 128, weight_decay: 0.01, batch_size: 64, warmup_steps: 100, max_epochs: 1, eval_every: 0.1}
