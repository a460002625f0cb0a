# Simulated genomes and genes: offline, and no evidence about real ones.
defaults: [common, _self_]

name: demo
markers:  # with the ranks that are scored
  16s: [phylum, order, genus]
  its: [phylum, order, family]
  28s: [phylum, order, family]
simulate:
  demo: {seed: 0, genomes: 12, genome_length: 100000, sequences: 6}
encoder: {hidden: 64}
fragments: 5000
trees: 10
budget: {pretrain_tokens: 2.0e+6, finetune_tokens: 1.0e+6}
views: {pairs: 64}
test_folds: [0, 1]
