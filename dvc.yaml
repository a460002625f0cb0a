# A stage, its script in stages/ and its section of params.yaml share one name.
# tests/pipeline/test_dependencies.py checks that `deps` cover each script's imports.
stages:
  index:
    foreach: ${data.index}
    do:
      cmd: python -m stages.index
      params: [data.index, data.fetch]
      deps: [
        stages/common.py, stages/index.py, taxalm/errors.py, taxalm/files.py, taxalm/sources/hub.py,
        taxalm/datasets/mgnify/api.py, taxalm/datasets/mgnify/index.py, taxalm/sources/web.py,
      ]
      outs: ["data/index/${key}"]
  download:
    foreach: ${data.download}
    do:
      cmd: python -m stages.download ${key}
      params: ["data.download.${key}"]
      deps: [
        data/index/mgnify,
        stages/common.py, stages/download.py, taxalm/errors.py, taxalm/files.py,
        taxalm/datasets/mgnify/api.py, taxalm/datasets/mgnify/download.py, taxalm/sources/web.py,
      ]
      outs: ["data/raw/mgnify/${key}"]
  fetch:
    foreach: ${data.fetch}
    do:
      cmd: python -m stages.fetch ${key}
      params: [data.name, "data.fetch.${key}"]
      deps: [
        stages/common.py, stages/fetch.py, taxalm/errors.py, taxalm/files.py,
        taxalm/datasets/open/catalogue.py, taxalm/datasets/open/catalogue.yaml, taxalm/sources/hub.py,
        taxalm/sources/web.py,
      ]
      outs: ["data/raw/${data.name}/${key}"]
  simulate:
    foreach: ${data.simulate}
    do:
      cmd: python -m stages.simulate ${key}
      params: ["data.simulate.${key}"]
      deps: [
        stages/common.py, stages/simulate.py, taxalm/errors.py, taxalm/files.py,
        taxalm/datasets/demo.py, taxalm/sources/genera.tsv, taxalm/sources/simulator.py,
      ]
      outs: ["data/raw/demo/${key}"]
  parse:
    cmd: python -m stages.parse
    params: [data]
    deps: [
      "data/raw/${data.name}",
      stages/common.py, stages/parse.py, taxalm/errors.py, taxalm/files.py, taxalm/formats/atlas.py,
      taxalm/formats/biom.py, taxalm/formats/content.py, taxalm/formats/counts.py,
      taxalm/formats/cumulative.py, taxalm/formats/kraken.py, taxalm/formats/lineages.py,
      taxalm/formats/metadata.py, taxalm/formats/mothur.py, taxalm/formats/numbers.py,
      taxalm/formats/phyloseq.py, taxalm/formats/read.py, taxalm/formats/sheet.py,
      taxalm/formats/table.py, taxalm/formats/taxonomy_file.py, taxalm/formats/wide.py,
      taxalm/formats/writing.py, taxalm/profiles/parquet.py, taxalm/profiles/table.py,
      taxalm/datasets/open/catalogue.py, taxalm/datasets/open/catalogue.yaml, taxalm/datasets/corpus.py,
      taxalm/datasets/local/corpus.py, taxalm/datasets/local/manifest.py, taxalm/datasets/mgnify/api.py,
      taxalm/datasets/mgnify/download.py, taxalm/datasets/mgnify/tables.py,
      taxalm/datasets/open/corpus.py, taxalm/datasets/atlas/published.py, taxalm/datasets/sheets.py,
      taxalm/sources/web.py, taxalm/profiles/taxonomy.py,
    ]
    outs: [data/parsed]
  filter:
    cmd: python -m stages.filter
    params: [filter]
    deps: [
      data/parsed,
      stages/common.py, stages/filter.py, taxalm/errors.py, taxalm/files.py,
      taxalm/profiles/parquet.py, taxalm/profiles/quality.py, taxalm/profiles/table.py,
    ]
    outs: [data/filtered]
  split:
    cmd: python -m stages.split
    params: [split]
    deps: [
      data/filtered,
      stages/common.py, stages/split.py, taxalm/errors.py, taxalm/files.py,
      taxalm/profiles/groups.py, taxalm/profiles/parquet.py, taxalm/profiles/partition.py,
      taxalm/profiles/table.py,
    ]
    outs: [data/split]
  tasks:
    cmd: python -m stages.tasks
    params: [data, tasks, split]
    deps: [
      "data/raw/${data.name}", data/split/benchmark.parquet,
      stages/common.py, stages/tasks.py, taxalm/errors.py, taxalm/files.py, taxalm/formats/atlas.py,
      taxalm/formats/biom.py, taxalm/formats/content.py, taxalm/formats/counts.py,
      taxalm/formats/cumulative.py, taxalm/formats/kraken.py, taxalm/formats/lineages.py,
      taxalm/formats/metadata.py, taxalm/formats/mothur.py, taxalm/formats/numbers.py,
      taxalm/formats/phyloseq.py, taxalm/formats/read.py, taxalm/formats/sheet.py,
      taxalm/formats/table.py, taxalm/formats/taxonomy_file.py, taxalm/formats/wide.py,
      taxalm/formats/writing.py, taxalm/profiles/groups.py, taxalm/profiles/parquet.py,
      taxalm/profiles/table.py, taxalm/datasets/open/catalogue.py, taxalm/datasets/open/catalogue.yaml,
      taxalm/datasets/local/manifest.py, taxalm/datasets/atlas/published.py, taxalm/datasets/sheets.py,
      taxalm/sources/web.py, taxalm/datasets/biomes.py, taxalm/profiles/partition.py, taxalm/datasets/build.py, taxalm/datasets/atlas/compass.py,
      taxalm/datasets/local/tasks.py, taxalm/datasets/open/tasks.py, taxalm/evaluation/task.py, taxalm/profiles/taxonomy.py,
    ]
    outs: [data/tasks]
  vocab:
    cmd: python -m stages.vocab
    params: [vocab, filter.min_abundance]
    deps: [
      data/split/train.parquet, data/split/validation.parquet,
      stages/common.py, stages/vocab.py, taxalm/errors.py, taxalm/files.py,
      taxalm/profiles/parquet.py, taxalm/profiles/table.py, taxalm/profiles/taxonomy.py,
      taxalm/tokens/encoding.py, taxalm/tokens/taxa.py, taxalm/tokens/vocabulary.py,
    ]
    outs: [data/vocab]
  tokenise:
    cmd: python -m stages.tokenise
    deps: [
      data/split, data/vocab,
      stages/common.py, stages/tokenise.py, taxalm/errors.py, taxalm/files.py,
      taxalm/profiles/groups.py, taxalm/profiles/parquet.py, taxalm/profiles/partition.py,
      taxalm/profiles/quality.py, taxalm/profiles/table.py, taxalm/profiles/taxonomy.py,
      taxalm/tokens/encode.py, taxalm/tokens/encoding.py, taxalm/tokens/matching.py,
      taxalm/tokens/schemes.py, taxalm/tokens/sequences.py, taxalm/tokens/synonyms.py,
      taxalm/tokens/synonyms.tsv, taxalm/tokens/taxa.py,
    ]
    outs: [data/tokens/corpus]
  tokenise_tasks:
    cmd: python -m stages.tokenise_tasks data/vocab data/tokens/tasks
    params: [tasks, match_names]
    deps: [
      data/tasks, data/vocab,
      stages/common.py, stages/tokenise_tasks.py, taxalm/errors.py, taxalm/files.py,
      taxalm/profiles/parquet.py, taxalm/profiles/quality.py, taxalm/profiles/table.py,
      taxalm/evaluation/task.py, taxalm/profiles/taxonomy.py, taxalm/tokens/coverage.py, taxalm/tokens/encode.py,
      taxalm/tokens/encoding.py, taxalm/tokens/matching.py, taxalm/tokens/schemes.py,
      taxalm/tokens/sequences.py, taxalm/tokens/synonyms.py, taxalm/tokens/synonyms.tsv,
    ]
    outs: [data/tokens/tasks]
  pretrain:
    foreach: ${models}
    do:
      cmd: python -m stages.pretrain ${key}
      params: ["models.${key}", pretrain, seed, budget.pretrain_flops, budget.pretrain_tokens]
      deps: [
        data/tokens/corpus, data/vocab,
        stages/common.py, stages/launch.py, stages/pretrain.py, taxalm/errors.py, taxalm/files.py,
        taxalm/models/architecture.py, taxalm/models/backbone.py, taxalm/models/dropout.py,
        taxalm/models/folder.py, taxalm/models/gpt2.py, taxalm/models/hardware.py,
        taxalm/models/layout.py, taxalm/models/network.py, taxalm/models/output.py,
        taxalm/models/set_encoder.py, taxalm/models/untrained.py, taxalm/profiles/taxonomy.py,
        taxalm/tokens/encoding.py, taxalm/tokens/sequences.py, taxalm/training/checkpoint.py,
        taxalm/training/loop.py, taxalm/training/next_token.py, taxalm/training/objective.py,
        taxalm/training/optimisers.py, taxalm/training/pretraining.py,
        taxalm/training/reconstruction.py, taxalm/training/settings.py, taxalm/training/step.py,
      ]
      outs: ["models/${key}/pretrained", "results/pretrain/${key}.json"]
  scratch:
    foreach: ${models}
    do:
      cmd: python -m stages.scratch ${key}
      params: ["models.${key}"]
      deps: [
        data/vocab,
        stages/common.py, stages/scratch.py, taxalm/errors.py, taxalm/files.py,
        taxalm/models/architecture.py, taxalm/tokens/encoding.py,
      ]
      outs: ["models/${key}/scratch"]
  finetune:
    matrix: {model: "${models}", init: "${study.inits}", task: "${tasks}", seed: "${study.seeds}"}
    cmd: python -m stages.finetune ${item.model} ${item.init} ${item.task} ${item.seed} data/tokens/tasks
    params: [finetune, budget.finetune_flops]
    deps: [
      "models/${item.model}/${item.init}", "data/tasks/${item.task}",
      "data/tokens/tasks/${item.task}.safetensors",
      stages/common.py, stages/finetune.py, stages/launch.py, taxalm/errors.py, taxalm/files.py,
      taxalm/models/architecture.py, taxalm/models/backbone.py, taxalm/models/dropout.py,
      taxalm/models/embedding.py, taxalm/models/folder.py, taxalm/models/gpt2.py,
      taxalm/models/hardware.py, taxalm/models/layout.py, taxalm/models/network.py,
      taxalm/models/set_encoder.py, taxalm/models/untrained.py, taxalm/profiles/parquet.py,
      taxalm/profiles/table.py, taxalm/evaluation/predictions.py, taxalm/evaluation/task.py,
      taxalm/profiles/taxonomy.py, taxalm/tokens/encoding.py, taxalm/tokens/sequences.py,
      taxalm/training/checkpoint.py, taxalm/training/finetuning.py, taxalm/training/labels.py,
      taxalm/training/loop.py, taxalm/training/objective.py, taxalm/training/optimisers.py,
      taxalm/training/ridge.py, taxalm/training/settings.py, taxalm/training/step.py,
    ]
    outs: ["results/finetune/${key}.safetensors"]
  comparison:
    foreach: ${comparisons}
    do:
      cmd: python -m stages.comparison ${item}
      deps: [
        stages/common.py, stages/comparison.py, taxalm/errors.py, taxalm/files.py,
        taxalm/models/architecture.py, taxalm/models/backbone.py, taxalm/models/dropout.py,
        taxalm/models/folder.py, taxalm/models/gpt2.py, taxalm/models/hardware.py,
        taxalm/models/layout.py, taxalm/models/locate.py, taxalm/models/mgm.py,
        taxalm/models/network.py, taxalm/models/set_encoder.py, taxalm/models/waypoint.py,
        taxalm/sources/hub.py, taxalm/profiles/taxonomy.py, taxalm/tokens/encoding.py,
        taxalm/tokens/sequences.py, taxalm/tokens/synonyms.py, taxalm/tokens/synonyms.tsv,
      ]
      outs: ["models/${item}/pretrained"]
  tokenise_comparison:
    foreach: ${comparisons}
    do:
      cmd: python -m stages.tokenise_tasks models/${item}/pretrained data/tokens/${item}
      params: [tasks, match_names]
      deps: [
        data/tasks, "models/${item}/pretrained",
        stages/common.py, stages/tokenise_tasks.py, taxalm/errors.py, taxalm/files.py,
        taxalm/profiles/parquet.py, taxalm/profiles/quality.py, taxalm/profiles/table.py,
        taxalm/evaluation/task.py, taxalm/profiles/taxonomy.py, taxalm/tokens/coverage.py,
        taxalm/tokens/encode.py, taxalm/tokens/encoding.py, taxalm/tokens/matching.py,
        taxalm/tokens/schemes.py, taxalm/tokens/sequences.py, taxalm/tokens/synonyms.py,
        taxalm/tokens/synonyms.tsv,
      ]
      outs: ["data/tokens/${item}"]
  finetune_comparison:
    matrix: {model: "${comparisons}", task: "${tasks}", seed: "${study.seeds}"}
    cmd: python -m stages.finetune ${item.model} pretrained ${item.task} ${item.seed} data/tokens/${item.model}
    params: [finetune, budget.finetune_flops]
    deps: [
      "models/${item.model}/pretrained", "data/tasks/${item.task}",
      "data/tokens/${item.model}/${item.task}.safetensors",
      stages/common.py, stages/finetune.py, stages/launch.py, taxalm/errors.py, taxalm/files.py,
      taxalm/models/architecture.py, taxalm/models/backbone.py, taxalm/models/dropout.py,
      taxalm/models/embedding.py, taxalm/models/folder.py, taxalm/models/gpt2.py,
      taxalm/models/hardware.py, taxalm/models/layout.py, taxalm/models/network.py,
      taxalm/models/set_encoder.py, taxalm/models/untrained.py, taxalm/profiles/parquet.py,
      taxalm/profiles/table.py, taxalm/evaluation/predictions.py, taxalm/evaluation/task.py,
      taxalm/profiles/taxonomy.py, taxalm/tokens/encoding.py, taxalm/tokens/sequences.py,
      taxalm/training/checkpoint.py, taxalm/training/finetuning.py, taxalm/training/labels.py,
      taxalm/training/loop.py, taxalm/training/objective.py, taxalm/training/optimisers.py,
      taxalm/training/ridge.py, taxalm/training/settings.py, taxalm/training/step.py,
    ]
    outs: ["results/finetune/${item.model}-pretrained-${item.task}-${item.seed}.safetensors"]
  baselines:
    matrix: {task: "${tasks}", seed: "${study.seeds}"}
    cmd: python -m stages.baselines ${item.task} ${item.seed}
    params: [baselines]
    deps: [
      "data/tasks/${item.task}", data/vocab,
      stages/baselines.py, stages/common.py, taxalm/errors.py, taxalm/evaluation/baselines.py,
      taxalm/evaluation/bootstrap.py, taxalm/evaluation/forest.py, taxalm/evaluation/metrics.py,
      taxalm/evaluation/scoring.py, taxalm/files.py, taxalm/profiles/parquet.py,
      taxalm/profiles/table.py, taxalm/evaluation/predictions.py, taxalm/evaluation/task.py,
      taxalm/profiles/taxonomy.py, taxalm/tokens/encoding.py, taxalm/tokens/taxa.py,
    ]
    outs: ["results/baselines/${key}"]
  report:
    cmd: python -m stages.report
    params: [data.name, models, comparisons, tasks, study, recipe]
    deps: [
      results, data/tasks, data/parsed/report.json, data/filtered/report.json,
      data/split/report.json, data/tokens/corpus/statistics.json, data/tokens/tasks/coverage.json,
      stages/common.py, stages/report.py, taxalm/errors.py, taxalm/evaluation/bootstrap.py,
      taxalm/evaluation/metrics.py, taxalm/evaluation/scoring.py, taxalm/files.py,
      taxalm/profiles/parquet.py, taxalm/profiles/table.py, taxalm/reports/figures.py,
      taxalm/reports/page.html, taxalm/reports/page.py, taxalm/reports/study/results.py,
      taxalm/reports/study/figures.py, taxalm/reports/study/metrics.py,
      taxalm/reports/study/page.py, taxalm/evaluation/predictions.py, taxalm/evaluation/task.py,
    ]
    metrics: [{metrics/summary.json: {cache: false}}]
    outs: [{metrics/loss.csv: {cache: false}}, {metrics/study.csv: {cache: false}}, {metrics/report.html: {cache: false}}]
  # The read model. These stages are off until `reads=` names a profile: see docs/reads.md.
  reads_download:
    foreach: ${reads.download}
    do:
      cmd: python -m stages.reads_download ${key}
      params: [reads.name, "reads.download.${key}"]
      deps: [
        stages/common.py, stages/reads_download.py, taxalm/errors.py, taxalm/files.py,
        taxalm/datasets/refseq.py, taxalm/sources/web.py,
      ]
      outs: ["data/raw/reads/${reads.name}/${key}"]
  reads_simulate:
    foreach: ${reads.simulate}
    do:
      cmd: python -m stages.reads_simulate ${key}
      params: ["reads.simulate.${key}", reads.markers]
      deps: [
        stages/common.py, stages/reads_simulate.py, taxalm/errors.py, taxalm/files.py,
        taxalm/reads/dna.py, taxalm/reads/reference.py, taxalm/reads/comparison/simulation.py,
        taxalm/profiles/taxonomy.py, taxalm/tokens/sequences.py,
      ]
      outs: ["data/raw/reads/${key}"]
  reads_markers:
    foreach: ${reads.markers}
    do:
      cmd: python -m stages.reads_markers ${key}
      params: [reads.name, "reads.markers.${key}", reads.protocol]
      deps: [
        "data/raw/reads/${reads.name}/${key}",
        stages/common.py, stages/reads_markers.py, taxalm/errors.py, taxalm/files.py,
        taxalm/formats/content.py, taxalm/formats/counts.py, taxalm/formats/fastx.py,
        taxalm/formats/lineages.py, taxalm/formats/numbers.py, taxalm/formats/phyloseq.py,
        taxalm/formats/sheet.py, taxalm/formats/table.py, taxalm/formats/taxonomy_file.py,
        taxalm/profiles/table.py, taxalm/reads/dna.py, taxalm/reads/comparison/markers.py,
        taxalm/reads/reference.py, taxalm/reads/reference_file.py, taxalm/reads/taxa.py,
        taxalm/profiles/taxonomy.py, taxalm/tokens/sequences.py,
      ]
      outs: ["data/reads/markers/${key}"]
  reads_fragment:
    foreach: ${reads.encoders}
    do:
      cmd: python -m stages.reads_fragment ${item}
      params: [reads.name, reads.encoder, reads.fragments, seed]
      deps: [
        "data/raw/reads/${reads.name}/genomes",
        stages/common.py, stages/reads_fragment.py, taxalm/arrays.py, taxalm/errors.py,
        taxalm/files.py, taxalm/formats/fastx.py, taxalm/reads/metaberta/corpus.py, taxalm/reads/metaberta/design.py,
        taxalm/reads/dna.py, taxalm/tokens/sequences.py,
      ]
      outs: ["data/reads/corpus/${item}"]
  reads_pretrain:
    foreach: ${reads.encoders}
    do:
      cmd: python -m stages.reads_pretrain ${item}
      params: [reads.encoder, reads.masking, reads.pretrain, reads.budget.pretrain_tokens, seed]
      deps: [
        "data/reads/corpus/${item}",
        stages/common.py, stages/launch.py, stages/reads_pretrain.py, taxalm/errors.py,
        taxalm/files.py, taxalm/models/hardware.py, taxalm/models/network.py,
        taxalm/reads/metaberta/design.py, taxalm/reads/dna.py, taxalm/reads/metaberta/encoder.py,
        taxalm/reads/metaberta/masking.py, taxalm/tokens/sequences.py, taxalm/training/checkpoint.py,
        taxalm/training/loop.py, taxalm/training/objective.py, taxalm/training/optimisers.py,
        taxalm/training/settings.py, taxalm/training/step.py,
      ]
      outs: ["models/reads/${item}"]
  reads_control:
    foreach: ${reads.controls}
    do:
      cmd: python -m stages.reads_control ${item}
      params: [reads.encoder, reads.dnabert, seed]
      deps: [
        stages/common.py, stages/reads_control.py, taxalm/errors.py, taxalm/files.py,
        taxalm/models/hardware.py, taxalm/models/network.py, taxalm/reads/metaberta/design.py,
        taxalm/reads/dna.py, taxalm/reads/metaberta/dnabert.py, taxalm/reads/metaberta/encoder.py,
        taxalm/tokens/sequences.py,
      ]
      outs: ["models/reads/${item}"]
  reads_embed:
    matrix: {encoder: "${reads.encoders}", marker: "${reads.markers}"}
    cmd: python -m stages.reads_embed ${item.encoder} ${item.marker}
    params: [reads.learners, reads.test_folds, reads.trees, seed]
    deps: [
      "models/reads/${item.encoder}", "data/reads/markers/${item.marker}",
      stages/common.py, stages/reads_embed.py, taxalm/arrays.py, taxalm/errors.py, taxalm/files.py,
      taxalm/models/hardware.py, taxalm/models/network.py, taxalm/reads/comparison/baselines.py,
      taxalm/reads/metaberta/design.py, taxalm/reads/dna.py, taxalm/reads/metaberta/dnabert.py,
      taxalm/reads/metaberta/embedding.py, taxalm/reads/metaberta/encoder.py, taxalm/reads/comparison/markers.py,
      taxalm/reads/reference.py, taxalm/reads/taxa.py, taxalm/profiles/taxonomy.py,
      taxalm/tokens/sequences.py,
    ]
    outs: ["data/reads/embedded/${item.marker}/${item.encoder}.safetensors"]
  reads_embed_control:
    matrix: {encoder: "${reads.controls}", marker: "${reads.markers}"}
    cmd: python -m stages.reads_embed ${item.encoder} ${item.marker}
    params: [reads.learners, reads.test_folds, reads.trees, seed]
    deps: [
      "models/reads/${item.encoder}", "data/reads/markers/${item.marker}",
      stages/common.py, stages/reads_embed.py, taxalm/arrays.py, taxalm/errors.py, taxalm/files.py,
      taxalm/models/hardware.py, taxalm/models/network.py, taxalm/reads/comparison/baselines.py,
      taxalm/reads/metaberta/design.py, taxalm/reads/dna.py, taxalm/reads/metaberta/dnabert.py,
      taxalm/reads/metaberta/embedding.py, taxalm/reads/metaberta/encoder.py, taxalm/reads/comparison/markers.py,
      taxalm/reads/reference.py, taxalm/reads/taxa.py, taxalm/profiles/taxonomy.py,
      taxalm/tokens/sequences.py,
    ]
    outs: ["data/reads/embedded/${item.marker}/${item.encoder}.safetensors"]
  reads_finetune:
    matrix: {encoder: "${reads.finetuned}", marker: "${reads.markers}"}
    cmd: python -m stages.reads_finetune ${item.encoder} ${item.marker}
    params: [reads.finetune, reads.views, reads.budget.finetune_tokens, reads.test_folds, seed]
    deps: [
      "models/reads/${item.encoder}", "data/reads/markers/${item.marker}",
      stages/common.py, stages/launch.py, stages/reads_finetune.py, taxalm/arrays.py,
      taxalm/errors.py, taxalm/files.py, taxalm/models/hardware.py, taxalm/models/network.py,
      taxalm/reads/metaberta/design.py, taxalm/reads/dna.py, taxalm/reads/metaberta/dnabert.py,
      taxalm/reads/metaberta/embedding.py, taxalm/reads/metaberta/encoder.py, taxalm/reads/metaberta/finetuning.py,
      taxalm/reads/comparison/markers.py, taxalm/reads/reference.py, taxalm/reads/taxa.py, taxalm/profiles/taxonomy.py,
      taxalm/tokens/sequences.py, taxalm/training/checkpoint.py, taxalm/training/loop.py,
      taxalm/training/objective.py, taxalm/training/optimisers.py, taxalm/training/settings.py,
      taxalm/training/step.py,
    ]
    outs: ["data/reads/finetuned/${item.marker}/${item.encoder}"]
  reads_baselines:
    matrix: {marker: "${reads.markers}", method: "${reads.baselines}"}
    cmd: python -m stages.reads_baselines ${item.marker} ${item.method}
    params: [reads.test_folds, reads.trees, seed]
    deps: [
      "data/reads/markers/${item.marker}",
      stages/common.py, stages/reads_baselines.py, taxalm/arrays.py, taxalm/errors.py,
      taxalm/files.py, taxalm/reads/comparison/baselines.py, taxalm/reads/classifier/calibration.py,
      taxalm/reads/classifier/model.py, taxalm/reads/dna.py, taxalm/reads/classifier/index.py,
      taxalm/reads/comparison/markers.py, taxalm/reads/comparison/methods.py, taxalm/reads/reference.py,
      taxalm/reads/taxa.py, taxalm/reads/classifier/voting.py, taxalm/profiles/taxonomy.py, taxalm/tokens/sequences.py,
    ]
    outs: ["data/reads/baselines/${item.marker}/${item.method}.safetensors"]
  reads_report:
    foreach: ${reads.reports}
    do:
      cmd: python -m stages.reads_report ${item}
      params: [reads]
      deps: [
        data/reads, models/reads,
        stages/common.py, stages/reads_report.py, taxalm/arrays.py, taxalm/errors.py,
        taxalm/evaluation/bootstrap.py, taxalm/evaluation/metrics.py, taxalm/files.py,
        taxalm/reads/metaberta/design.py, taxalm/reads/dna.py, taxalm/reads/comparison/markers.py,
        taxalm/reads/reference.py, taxalm/reads/taxa.py, taxalm/reports/figures.py,
        taxalm/reports/page.html, taxalm/reports/page.py, taxalm/reports/reads/figures.py,
        taxalm/reports/reads/page.py, taxalm/reports/reads/results.py, taxalm/profiles/taxonomy.py,
        taxalm/tokens/sequences.py,
      ]
      metrics: [{"metrics/${item}.json": {cache: false}}]
      outs: [{"metrics/${item}.html": {cache: false}}]
plots:
  - metrics/loss.csv: {x: step, y: val_loss, title: Pretraining validation loss}
