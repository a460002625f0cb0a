# A stage, its script in stages/ and its section of params.yaml share one name.
# Write a stage's data deps by hand. `python -m stages.deps` adds its code and libraries, on the
# line marked "generated". Timeouts and retries (`connection`) change no result, so no stage
# lists them.
stages:
  versions:
    cmd: python -m stages.versions
    outs: [data/versions]
    deps: [requirements.txt,
      stages/versions.py, taxalm/files.py]  # generated
  index:
    foreach: ${data.index}
    do:
      cmd: python -m stages.index
      params: [data.index.mgnify.api, data.index.mgnify.studies, data.index.mgnify.exclude, data.index.mgnify.limit]
      outs: ["data/index/${key}"]
      deps: [
        stages/index.py, taxalm/datasets/mgnify/api.py, taxalm/datasets/mgnify/index.py, taxalm/downloads/hub.py, taxalm/downloads/web.py, taxalm/files.py]  # generated
  download:
    foreach: ${data.download}
    do:
      cmd: python -m stages.download ${key}
      params: ["data.download.${key}"]
      outs: ["data/raw/mgnify/${key}"]
      deps: [data/index/mgnify,
        stages/download.py, taxalm/datasets/mgnify/api.py, taxalm/datasets/mgnify/download.py, taxalm/downloads/web.py, taxalm/files.py]  # generated
  fetch:
    foreach: ${data.fetch}
    do:
      cmd: python -m stages.fetch ${key}
      params: [data.name, "data.fetch.${key}"]
      outs: ["data/raw/${data.name}/${key}"]
      deps: [
        stages/fetch.py, taxalm/datasets/open/catalogue.py, taxalm/datasets/open/catalogue.yaml, taxalm/downloads/hub.py, taxalm/downloads/web.py, taxalm/files.py]  # generated
  simulate:
    foreach: ${data.simulate}
    do:
      cmd: python -m stages.simulate ${key}
      params: ["data.simulate.${key}"]
      outs: ["data/raw/demo/${key}"]
      deps: [
        stages/simulate.py, taxalm/datasets/demo.py, taxalm/datasets/genera.tsv, taxalm/datasets/simulator.py, taxalm/files.py, data/versions/numpy, data/versions/pandas, data/versions/scipy]  # generated
  parse:
    cmd: python -m stages.parse
    params: [data.name, data.raw, data.download, data.fetch, data.simulate]
    outs: [data/parsed]
    deps: ["${data.raw}",
      stages/parse.py, taxalm/datasets/atlas/published.py, taxalm/datasets/corpus.py, taxalm/datasets/local/corpus.py, taxalm/datasets/local/manifest.py, taxalm/datasets/mgnify/api.py, taxalm/datasets/mgnify/download.py, taxalm/datasets/mgnify/tables.py, taxalm/datasets/open/catalogue.py, taxalm/datasets/open/catalogue.yaml, taxalm/datasets/open/corpus.py, taxalm/datasets/open/environments.py, taxalm/datasets/open/files.py, taxalm/datasets/open/hosts.py, taxalm/datasets/open/labs.py, taxalm/datasets/open/people.py, taxalm/datasets/open/sites.py, taxalm/downloads/web.py, taxalm/files.py, taxalm/formats/atlas.py, taxalm/formats/bare_names.py, taxalm/formats/biom.py, taxalm/formats/cells.py, taxalm/formats/columns.py, taxalm/formats/content.py, taxalm/formats/counts.py, taxalm/formats/cumulative.py, taxalm/formats/delimited.py, taxalm/formats/joining.py, taxalm/formats/layout.py, taxalm/formats/lineages.py, taxalm/formats/long.py, taxalm/formats/metadata.py, taxalm/formats/mothur.py, taxalm/formats/numbers.py, taxalm/formats/profilers.py, taxalm/formats/r_file.py, taxalm/formats/r_objects.py, taxalm/formats/r_tables.py, taxalm/formats/read.py, taxalm/formats/refusals.py, taxalm/formats/report.py, taxalm/formats/sample_ids.py, taxalm/formats/sheet.py, taxalm/formats/table.py, taxalm/formats/taxa.py, taxalm/formats/taxa_columns.py, taxalm/formats/taxa_rows.py, taxalm/formats/taxon_values.py, taxalm/formats/taxonomy_file.py, taxalm/formats/workbook.py, taxalm/formats/writing.py, taxalm/profiles/depth.py, taxalm/profiles/names.parquet, taxalm/profiles/names.py, taxalm/profiles/namesakes.parquet, taxalm/profiles/parquet.py, taxalm/profiles/placing.py, taxalm/profiles/repairs.py, taxalm/profiles/table.py, taxalm/profiles/taxonomy.py, data/versions/h5py, data/versions/numpy, data/versions/openpyxl, data/versions/pandas, data/versions/pyarrow, data/versions/rdata, data/versions/scipy]  # generated
  filter:
    cmd: python -m stages.filter
    params: [filter]
    outs: [data/filtered, data/metrics/filter.json]
    metrics: [metrics/stages/filter.json: {cache: false}]
    deps: [data/parsed,
      stages/filter.py, taxalm/files.py, taxalm/profiles/parquet.py, taxalm/profiles/quality.py, taxalm/profiles/table.py, data/versions/numpy, data/versions/pandas, data/versions/pyarrow, data/versions/scipy]  # generated
  split:
    cmd: python -m stages.split
    params: [split]
    outs: [data/split, data/metrics/split.json]
    metrics: [metrics/stages/split.json: {cache: false}]
    deps: [data/filtered,
      stages/split.py, taxalm/files.py, taxalm/profiles/groups.py, taxalm/profiles/parquet.py, taxalm/profiles/partition.py, taxalm/profiles/table.py, data/versions/numpy, data/versions/pandas, data/versions/pyarrow, data/versions/scipy]  # generated
  tasks:
    cmd: python -m stages.tasks
    params: [data.name, data.raw, data.fetch, data.simulate, tasks, split, cross_validation, training_share]
    outs: [data/tasks]
    deps: ["${data.raw}", data/split/benchmark.parquet,
      stages/tasks.py, taxalm/datasets/atlas/compass.py, taxalm/datasets/atlas/published.py, taxalm/datasets/biomes.py, taxalm/datasets/build.py, taxalm/datasets/local/manifest.py, taxalm/datasets/local/tasks.py, taxalm/datasets/open/catalogue.py, taxalm/datasets/open/catalogue.yaml, taxalm/datasets/open/tasks.py, taxalm/downloads/web.py, taxalm/files.py, taxalm/formats/atlas.py, taxalm/formats/bare_names.py, taxalm/formats/biom.py, taxalm/formats/cells.py, taxalm/formats/columns.py, taxalm/formats/content.py, taxalm/formats/counts.py, taxalm/formats/cumulative.py, taxalm/formats/delimited.py, taxalm/formats/joining.py, taxalm/formats/layout.py, taxalm/formats/lineages.py, taxalm/formats/long.py, taxalm/formats/metadata.py, taxalm/formats/mothur.py, taxalm/formats/numbers.py, taxalm/formats/profilers.py, taxalm/formats/r_file.py, taxalm/formats/r_objects.py, taxalm/formats/r_tables.py, taxalm/formats/read.py, taxalm/formats/refusals.py, taxalm/formats/report.py, taxalm/formats/sample_ids.py, taxalm/formats/sheet.py, taxalm/formats/table.py, taxalm/formats/taxa.py, taxalm/formats/taxa_columns.py, taxalm/formats/taxa_rows.py, taxalm/formats/taxon_values.py, taxalm/formats/taxonomy_file.py, taxalm/formats/workbook.py, taxalm/formats/writing.py, taxalm/profiles/depth.py, taxalm/profiles/groups.py, taxalm/profiles/names.parquet, taxalm/profiles/names.py, taxalm/profiles/namesakes.parquet, taxalm/profiles/parquet.py, taxalm/profiles/partition.py, taxalm/profiles/placing.py, taxalm/profiles/repairs.py, taxalm/profiles/table.py, taxalm/profiles/taxonomy.py, taxalm/tasks/task.py, data/versions/h5py, data/versions/numpy, data/versions/openpyxl, data/versions/pandas, data/versions/pyarrow, data/versions/scipy]  # generated
  vocab:
    cmd: python -m stages.vocab
    params: [vocab, filter.min_abundance]
    outs: [data/vocab, data/metrics/vocab.json]
    metrics: [metrics/stages/vocab.json: {cache: false}]
    deps: [data/split/train.parquet, data/split/validation.parquet,
      stages/vocab.py, taxalm/files.py, taxalm/profiles/names.parquet, taxalm/profiles/names.py, taxalm/profiles/namesakes.parquet, taxalm/profiles/parquet.py, taxalm/profiles/placing.py, taxalm/profiles/table.py, taxalm/profiles/taxonomy.py, taxalm/tokens/encoding.py, taxalm/tokens/taxa.py, taxalm/tokens/vocabulary.py, data/versions/numpy, data/versions/pandas, data/versions/pyarrow, data/versions/scipy]  # generated
  tokenise:
    cmd: python -m stages.tokenise
    params: [tokenise]
    outs: [data/tokens/corpus]
    deps: [data/split/train.parquet, data/split/validation.parquet, data/vocab,
      stages/tokenise.py, taxalm/arrays.py, taxalm/files.py, taxalm/profiles/names.parquet, taxalm/profiles/names.py, taxalm/profiles/namesakes.parquet, taxalm/profiles/parquet.py, taxalm/profiles/placing.py, taxalm/profiles/quality.py, taxalm/profiles/table.py, taxalm/profiles/taxonomy.py, taxalm/profiles/weights.py, taxalm/tokens/draws.py, taxalm/tokens/encode.py, taxalm/tokens/encoding.py, taxalm/tokens/matching.py, taxalm/tokens/schemes.py, taxalm/tokens/sequences.py, taxalm/tokens/synonyms.py, taxalm/tokens/synonyms.tsv, data/versions/numpy, data/versions/pandas, data/versions/pyarrow, data/versions/scipy]  # generated
  describe:
    cmd: python -m stages.describe
    params: [tasks, match_names]
    outs: [data/statistics.json]
    deps: [data/filtered, data/tasks, data/vocab,
      stages/describe.py, taxalm/files.py, taxalm/profiles/names.parquet, taxalm/profiles/names.py, taxalm/profiles/namesakes.parquet, taxalm/profiles/parquet.py, taxalm/profiles/placing.py, taxalm/profiles/quality.py, taxalm/profiles/table.py, taxalm/profiles/taxonomy.py, taxalm/tasks/task.py, taxalm/tokens/coverage.py, taxalm/tokens/encoding.py, taxalm/tokens/matching.py, taxalm/tokens/schemes.py, taxalm/tokens/synonyms.py, taxalm/tokens/synonyms.tsv, taxalm/tokens/taxa.py, data/versions/numpy, data/versions/pandas, data/versions/pyarrow, data/versions/scipy]  # generated
  pretrain:
    foreach: ${models}
    do:
      cmd: python -m stages.pretrain ${key}
      params: [data.name, "models.${key}", objective, pretrain, seed, budget.pretrain_flops, budget.pretrain_tokens]
      outs: ["models/${key}/pretrained", "results/pretrain/${key}.json", "data/metrics/pretrain-${key}.json", "data/timings/${key}.json"]
      metrics: ["metrics/stages/pretrain-${key}.json": {cache: false}]
      deps: [data/tokens/corpus, data/vocab, "taxalm/models/${item.kind}.py",
        stages/pretrain.py, taxalm/arrays.py, taxalm/files.py, taxalm/models/architecture.py, taxalm/models/attention.py, taxalm/models/backbone.py, taxalm/models/dropout.py, taxalm/models/folder.py, taxalm/models/hardware.py, taxalm/models/layout.py, taxalm/models/levels.py, taxalm/models/network.py, taxalm/models/output.py, taxalm/models/tokenizer.py, taxalm/models/untrained.py, taxalm/profiles/abundance.py, taxalm/tokens/draws.py, taxalm/tokens/encoding.py, taxalm/tokens/sequences.py, taxalm/training/checkpoint.py, taxalm/training/corpus.py, taxalm/training/epochs.py, taxalm/training/graphs.py, taxalm/training/loop.py, taxalm/training/masked_taxa.py, taxalm/training/next_token.py, taxalm/training/objective.py, taxalm/training/optimisers.py, taxalm/training/pretraining.py, taxalm/training/processes.py, taxalm/training/reconstruction.py, taxalm/training/settings.py, taxalm/training/step.py, data/versions/accelerate, data/versions/numpy, data/versions/pandas, data/versions/scipy, data/versions/torch]  # generated
  scratch:
    foreach: ${models}
    do:
      cmd: python -m stages.scratch ${key}
      params: ["models.${key}"]
      outs: ["models/${key}/scratch"]
      deps: [data/vocab,
        stages/scratch.py, taxalm/files.py, taxalm/models/architecture.py, taxalm/models/scratch.py, taxalm/tokens/encoding.py, data/versions/numpy, data/versions/pandas]  # generated
  comparison:
    foreach: ${comparisons}
    do:
      cmd: python -m stages.comparison ${item}
      outs: ["models/${item}/pretrained", "models/${item}/scratch"]
      deps: [
        stages/comparison.py, taxalm/downloads/hub.py, taxalm/files.py, taxalm/models/architecture.py, taxalm/models/attention.py, taxalm/models/backbone.py, taxalm/models/dropout.py, taxalm/models/folder.py, taxalm/models/gpt2.py, taxalm/models/hardware.py, taxalm/models/layout.py, taxalm/models/levels.py, taxalm/models/locate.py, taxalm/models/mgm.py, taxalm/models/network.py, taxalm/models/packaged, taxalm/models/scratch.py, taxalm/models/set.py, taxalm/models/tokenizer.py, taxalm/models/waypoint.py, taxalm/profiles/abundance.py, taxalm/tokens/encoding.py, taxalm/tokens/sequences.py, taxalm/tokens/synonyms.py, taxalm/tokens/synonyms.tsv, data/versions/numpy, data/versions/pandas, data/versions/pyarrow, data/versions/scipy, data/versions/torch]  # generated
  finetune: &finetune
    matrix: {model: "${models}", init: "${study.inits}", task: "${tasks}", seed: "${study.seeds}"}
    cmd: python -m stages.finetune ${item.model} ${item.init} ${item.task} ${item.seed}
    params: [finetune, match_names, budget.finetune_flops]
    outs: ["results/finetune/${key}.safetensors", "data/metrics/finetune-${key}.json"]
    metrics: ["metrics/stages/finetune-${key}.json": {cache: false}]
    deps: ["models/${item.model}/${item.init}", "data/tasks/${item.task}",
      stages/finetune.py, taxalm/evaluation/predictions.py, taxalm/files.py, taxalm/learners/blend.py, taxalm/learners/linear.py, taxalm/learners/logistic.py, taxalm/learners/ridge.py, taxalm/models/architecture.py, taxalm/models/attention.py, taxalm/models/backbone.py, taxalm/models/dropout.py, taxalm/models/embedding.py, taxalm/models/folder.py, taxalm/models/gpt2.py, taxalm/models/hardware.py, taxalm/models/layout.py, taxalm/models/levels.py, taxalm/models/network.py, taxalm/models/scratch.py, taxalm/models/set.py, taxalm/models/tokenizer.py, taxalm/models/untrained.py, taxalm/profiles/abundance.py, taxalm/profiles/names.parquet, taxalm/profiles/names.py, taxalm/profiles/namesakes.parquet, taxalm/profiles/parquet.py, taxalm/profiles/placing.py, taxalm/profiles/quality.py, taxalm/profiles/table.py, taxalm/profiles/taxonomy.py, taxalm/tasks/task.py, taxalm/tokens/draws.py, taxalm/tokens/encode.py, taxalm/tokens/encoding.py, taxalm/tokens/matching.py, taxalm/tokens/schemes.py, taxalm/tokens/sequences.py, taxalm/tokens/synonyms.py, taxalm/tokens/synonyms.tsv, taxalm/training/checkpoint.py, taxalm/training/epochs.py, taxalm/training/finetuning.py, taxalm/training/graphs.py, taxalm/training/heads.py, taxalm/training/labels.py, taxalm/training/loop.py, taxalm/training/objective.py, taxalm/training/optimisers.py, taxalm/training/processes.py, taxalm/training/settings.py, taxalm/training/step.py, data/versions/accelerate, data/versions/numpy, data/versions/pandas, data/versions/pyarrow, data/versions/scikit-learn, data/versions/scipy, data/versions/torch]  # generated
  finetune_comparison:
    <<: *finetune
    matrix: {model: "${comparisons}", init: "${study.inits}", task: "${tasks}", seed: "${study.seeds}"}
  finetune_alone:
    <<: *finetune
    matrix: {model: "${models}", init: "${study.networks_alone}", task: "${tasks}", seed: "${study.seeds}", variant: [alone]}
    cmd: python -m stages.finetune ${item.model} ${item.init} ${item.task} ${item.seed} ${item.variant}
  baselines:
    foreach: ${study.seeds}
    do:
      cmd: python -m stages.baselines ${item}
      params: [tasks, baselines]
      outs: ["results/baselines/${item}"]
      deps: [data/tasks, data/vocab,
        stages/baselines.py, taxalm/evaluation/metrics.py, taxalm/evaluation/predictions.py, taxalm/files.py, taxalm/learners/baselines.py, taxalm/learners/forest.py, taxalm/learners/growing.py, taxalm/learners/logistic.py, taxalm/profiles/names.parquet, taxalm/profiles/names.py, taxalm/profiles/namesakes.parquet, taxalm/profiles/parquet.py, taxalm/profiles/placing.py, taxalm/profiles/table.py, taxalm/profiles/taxonomy.py, taxalm/tasks/task.py, taxalm/tokens/encoding.py, taxalm/tokens/taxa.py, data/versions/numpy, data/versions/pandas, data/versions/pyarrow, data/versions/scikit-learn, data/versions/scipy]  # generated
  blend:
    foreach: ${study.seeds}
    do:
      cmd: python -m stages.blend ${item}
      params: [tasks]
      outs: ["results/blend/${item}"]
      deps: [data/tasks,
        stages/blend.py, taxalm/arrays.py, taxalm/conf/recipe, taxalm/downloads/hub.py, taxalm/evaluation/associations.py, taxalm/evaluation/bootstrap.py, taxalm/evaluation/held_out.py, taxalm/evaluation/metrics.py, taxalm/evaluation/predictions.py, taxalm/evaluation/ranking.py, taxalm/files.py, taxalm/formats/bare_names.py, taxalm/formats/cells.py, taxalm/formats/columns.py, taxalm/formats/content.py, taxalm/formats/counts.py, taxalm/formats/cumulative.py, taxalm/formats/delimited.py, taxalm/formats/layout.py, taxalm/formats/lineages.py, taxalm/formats/long.py, taxalm/formats/metadata.py, taxalm/formats/numbers.py, taxalm/formats/r_file.py, taxalm/formats/r_objects.py, taxalm/formats/r_tables.py, taxalm/formats/refusals.py, taxalm/formats/sheet.py, taxalm/formats/table.py, taxalm/formats/taxa.py, taxalm/formats/taxa_columns.py, taxalm/formats/taxa_rows.py, taxalm/formats/taxon_values.py, taxalm/formats/workbook.py, taxalm/formats/writing.py, taxalm/learners/blend.py, taxalm/learners/growing.py, taxalm/learners/linear.py, taxalm/learners/logistic.py, taxalm/learners/ridge.py, taxalm/learners/similarity.py, taxalm/learners/trees.py, taxalm/models/architecture.py, taxalm/models/attention.py, taxalm/models/backbone.py, taxalm/models/dropout.py, taxalm/models/embedding.py, taxalm/models/folder.py, taxalm/models/gpt2.py, taxalm/models/hardware.py, taxalm/models/layout.py, taxalm/models/levels.py, taxalm/models/locate.py, taxalm/models/lora.py, taxalm/models/mgm.py, taxalm/models/network.py, taxalm/models/packaged, taxalm/models/set.py, taxalm/models/tokenizer.py, taxalm/models/waypoint.py, taxalm/predictors/assessment.py, taxalm/predictors/benchmark.py, taxalm/predictors/covariates.py, taxalm/predictors/features.py, taxalm/predictors/fingerprints.py, taxalm/predictors/fitting.py, taxalm/predictors/head.py, taxalm/predictors/members.py, taxalm/predictors/novelty.py, taxalm/predictors/predictor.py, taxalm/predictors/prior.py, taxalm/predictors/training_table.py, taxalm/predictors/tuning.py, taxalm/predictors/unreported.py, taxalm/profiles/abundance.py, taxalm/profiles/depth.py, taxalm/profiles/groups.py, taxalm/profiles/host.py, taxalm/profiles/names.parquet, taxalm/profiles/names.py, taxalm/profiles/namesakes.parquet, taxalm/profiles/parquet.py, taxalm/profiles/placing.py, taxalm/profiles/quality.py, taxalm/profiles/repairs.py, taxalm/profiles/table.py, taxalm/profiles/taxonomy.py, taxalm/profiles/thinning.py, taxalm/reference/calibration.py, taxalm/reference/clades.py, taxalm/reference/cohorts.py, taxalm/reference/community_types.py, taxalm/reference/habitats.py, taxalm/reference/kinds.py, taxalm/reference/neighbours.py, taxalm/reference/network.py, taxalm/reference/packaged.py, taxalm/reference/signature.py, taxalm/reference/taxa.py, taxalm/reference/weights, taxalm/tasks/columns.py, taxalm/tasks/dependence.py, taxalm/tasks/folds.py, taxalm/tasks/grouping.py, taxalm/tasks/labelled.py, taxalm/tasks/spelling.py, taxalm/tasks/subjects.py, taxalm/tasks/task.py, taxalm/tokens/coverage.py, taxalm/tokens/draws.py, taxalm/tokens/encode.py, taxalm/tokens/encoding.py, taxalm/tokens/matching.py, taxalm/tokens/schemes.py, taxalm/tokens/sequences.py, taxalm/tokens/synonyms.py, taxalm/tokens/synonyms.tsv, taxalm/tokens/taxa.py, taxalm/training/checkpoint.py, taxalm/training/epochs.py, taxalm/training/finetuning.py, taxalm/training/graphs.py, taxalm/training/heads.py, taxalm/training/labels.py, taxalm/training/loop.py, taxalm/training/objective.py, taxalm/training/optimisers.py, taxalm/training/processes.py, taxalm/training/recipes.py, taxalm/training/settings.py, taxalm/training/step.py, data/versions/accelerate, data/versions/numpy, data/versions/openpyxl, data/versions/pandas, data/versions/pyarrow, data/versions/scikit-learn, data/versions/scipy, data/versions/torch]  # generated
  report:
    cmd: python -m stages.report
    params: [data.name, models, comparisons, tasks, study, recipe]
    outs: [metrics/loss.csv: {cache: false}, metrics/study.csv: {cache: false}, metrics/report.html: {cache: false}]
    metrics: [metrics/summary.json: {cache: false}]
    deps: [results, data/tasks, data/statistics.json, data/parsed/report.json, data/filtered/report.json, data/split/report.json,
      stages/report.py, taxalm/evaluation/bootstrap.py, taxalm/evaluation/held_out.py, taxalm/evaluation/metrics.py, taxalm/evaluation/predictions.py, taxalm/evaluation/ranking.py, taxalm/evaluation/scoring.py, taxalm/files.py, taxalm/profiles/names.parquet, taxalm/profiles/names.py, taxalm/profiles/namesakes.parquet, taxalm/profiles/parquet.py, taxalm/profiles/placing.py, taxalm/profiles/table.py, taxalm/profiles/taxonomy.py, taxalm/reports/figures.py, taxalm/reports/page.html, taxalm/reports/page.py, taxalm/reports/study/figures.py, taxalm/reports/study/metrics.py, taxalm/reports/study/page.py, taxalm/reports/study/results.py, taxalm/tasks/task.py, data/versions/matplotlib, data/versions/numpy, data/versions/pandas, data/versions/pyarrow, data/versions/scipy]  # generated

  # `taxalm fit` on eleven published cohorts. These stages are off until `cohorts=all`.
  cohorts_download:
    foreach: ${cohorts.once}
    do:
      cmd: python -m stages.cohorts_download
      params: [cohorts.base_url]
      outs: [data/raw/cohorts]
      deps: [
        stages/cohorts_download.py, taxalm/datasets/cohorts/download.py, taxalm/datasets/cohorts/mlrepo.yaml, taxalm/datasets/open/catalogue.py, taxalm/datasets/open/catalogue.yaml, taxalm/downloads/web.py, taxalm/files.py]  # generated
  cohorts_fit:
    foreach: ${cohorts.names}
    do:
      cmd: python -m stages.cohorts_fit ${item}
      params: [cohorts.model, split.seed]
      outs: ["data/cohorts/${item}.json"]
      deps: [data/raw/cohorts,
        stages/cohorts_fit.py, taxalm/arrays.py, taxalm/conf/recipe, taxalm/datasets/build.py, taxalm/datasets/cohorts/download.py, taxalm/datasets/cohorts/mlrepo.yaml, taxalm/datasets/cohorts/tasks.py, taxalm/datasets/open/catalogue.py, taxalm/datasets/open/catalogue.yaml, taxalm/datasets/open/tasks.py, taxalm/downloads/hub.py, taxalm/downloads/web.py, taxalm/evaluation/associations.py, taxalm/evaluation/bootstrap.py, taxalm/evaluation/held_out.py, taxalm/evaluation/metrics.py, taxalm/evaluation/predictions.py, taxalm/evaluation/ranking.py, taxalm/evaluation/verdict.py, taxalm/files.py, taxalm/formats/atlas.py, taxalm/formats/bare_names.py, taxalm/formats/biom.py, taxalm/formats/cells.py, taxalm/formats/columns.py, taxalm/formats/content.py, taxalm/formats/counts.py, taxalm/formats/cumulative.py, taxalm/formats/delimited.py, taxalm/formats/joining.py, taxalm/formats/layout.py, taxalm/formats/lineages.py, taxalm/formats/long.py, taxalm/formats/metadata.py, taxalm/formats/mothur.py, taxalm/formats/numbers.py, taxalm/formats/profilers.py, taxalm/formats/r_file.py, taxalm/formats/r_objects.py, taxalm/formats/r_tables.py, taxalm/formats/read.py, taxalm/formats/refusals.py, taxalm/formats/report.py, taxalm/formats/sample_ids.py, taxalm/formats/sheet.py, taxalm/formats/table.py, taxalm/formats/taxa.py, taxalm/formats/taxa_columns.py, taxalm/formats/taxa_rows.py, taxalm/formats/taxon_values.py, taxalm/formats/taxonomy_file.py, taxalm/formats/workbook.py, taxalm/formats/writing.py, taxalm/learners/blend.py, taxalm/learners/forest.py, taxalm/learners/growing.py, taxalm/learners/linear.py, taxalm/learners/logistic.py, taxalm/learners/ridge.py, taxalm/learners/similarity.py, taxalm/learners/trees.py, taxalm/models/architecture.py, taxalm/models/attention.py, taxalm/models/backbone.py, taxalm/models/dropout.py, taxalm/models/embedding.py, taxalm/models/folder.py, taxalm/models/gpt2.py, taxalm/models/hardware.py, taxalm/models/layout.py, taxalm/models/levels.py, taxalm/models/locate.py, taxalm/models/lora.py, taxalm/models/mgm.py, taxalm/models/network.py, taxalm/models/packaged, taxalm/models/set.py, taxalm/models/tokenizer.py, taxalm/models/waypoint.py, taxalm/predictors/assessment.py, taxalm/predictors/covariates.py, taxalm/predictors/cross_validation.py, taxalm/predictors/drivers.py, taxalm/predictors/explain.py, taxalm/predictors/features.py, taxalm/predictors/fingerprints.py, taxalm/predictors/fitting.py, taxalm/predictors/head.py, taxalm/predictors/members.py, taxalm/predictors/novelty.py, taxalm/predictors/predictor.py, taxalm/predictors/prior.py, taxalm/predictors/training_table.py, taxalm/predictors/tuning.py, taxalm/predictors/unreported.py, taxalm/profiles/abundance.py, taxalm/profiles/depth.py, taxalm/profiles/groups.py, taxalm/profiles/host.py, taxalm/profiles/names.parquet, taxalm/profiles/names.py, taxalm/profiles/namesakes.parquet, taxalm/profiles/parquet.py, taxalm/profiles/placing.py, taxalm/profiles/quality.py, taxalm/profiles/repairs.py, taxalm/profiles/table.py, taxalm/profiles/taxonomy.py, taxalm/profiles/thinning.py, taxalm/reference/calibration.py, taxalm/reference/clades.py, taxalm/reference/cohorts.py, taxalm/reference/community_types.py, taxalm/reference/habitats.py, taxalm/reference/kinds.py, taxalm/reference/neighbours.py, taxalm/reference/network.py, taxalm/reference/packaged.py, taxalm/reference/signature.py, taxalm/reference/taxa.py, taxalm/reference/weights, taxalm/tasks/columns.py, taxalm/tasks/dependence.py, taxalm/tasks/folds.py, taxalm/tasks/grouping.py, taxalm/tasks/labelled.py, taxalm/tasks/spelling.py, taxalm/tasks/subjects.py, taxalm/tasks/task.py, taxalm/tokens/coverage.py, taxalm/tokens/draws.py, taxalm/tokens/encode.py, taxalm/tokens/encoding.py, taxalm/tokens/matching.py, taxalm/tokens/schemes.py, taxalm/tokens/sequences.py, taxalm/tokens/synonyms.py, taxalm/tokens/synonyms.tsv, taxalm/tokens/taxa.py, taxalm/training/checkpoint.py, taxalm/training/epochs.py, taxalm/training/finetuning.py, taxalm/training/graphs.py, taxalm/training/heads.py, taxalm/training/labels.py, taxalm/training/loop.py, taxalm/training/objective.py, taxalm/training/optimisers.py, taxalm/training/processes.py, taxalm/training/recipes.py, taxalm/training/settings.py, taxalm/training/step.py, data/versions/accelerate, data/versions/h5py, data/versions/numpy, data/versions/openpyxl, data/versions/pandas, data/versions/pyarrow, data/versions/scikit-learn, data/versions/scipy, data/versions/torch]  # generated
  cohorts_report:
    foreach: ${cohorts.once}
    do:
      cmd: python -m stages.cohorts_report
      params: [cohorts.names]
      outs: [metrics/cohorts.csv: {cache: false}]
      metrics: [metrics/cohorts.json: {cache: false}]
      deps: [data/cohorts,
        stages/cohorts_report.py, taxalm/files.py, data/versions/pandas]  # generated

  # What is learned from many studies. These stages are off until `reference=default`, with
  # `data=open`: see docs/transfer.md.
  reference_scores:
    foreach: ${reference.methods}
    do:
      cmd: python -m stages.reference_scores ${item}
      params: [reference.left_out, reference.folds, reference.recipe.seed]
      outs: ["data/reference/scores/${item}.tsv"]
      deps: [data/parsed,
        stages/reference_scores.py, taxalm/datasets/open/sites.py, taxalm/files.py, taxalm/formats/counts.py, taxalm/formats/writing.py, taxalm/learners/forest.py, taxalm/learners/growing.py, taxalm/learners/logistic.py, taxalm/learners/similarity.py, taxalm/learners/trees.py, taxalm/profiles/abundance.py, taxalm/profiles/depth.py, taxalm/profiles/groups.py, taxalm/profiles/host.py, taxalm/profiles/names.parquet, taxalm/profiles/names.py, taxalm/profiles/namesakes.parquet, taxalm/profiles/parquet.py, taxalm/profiles/placing.py, taxalm/profiles/repairs.py, taxalm/profiles/table.py, taxalm/profiles/taxonomy.py, taxalm/profiles/weights.py, taxalm/reference/build/labels.py, taxalm/reference/build/studies.py, taxalm/reference/build/transfer.py, taxalm/reference/cohorts.py, taxalm/reference/kinds.py, taxalm/reference/signature.py, taxalm/reference/taxa.py, taxalm/tasks/task.py, taxalm/tokens/encoding.py, taxalm/tokens/synonyms.py, taxalm/tokens/synonyms.tsv, data/versions/numpy, data/versions/openpyxl, data/versions/pandas, data/versions/pyarrow, data/versions/scikit-learn, data/versions/scipy]  # generated
  reference_holdout:
    foreach: ${reference.holdouts}
    do:
      cmd: python -m stages.reference_holdout ${item}
      params: [reference.left_out, reference.folds, reference.held_out_kinds, reference.recipe]
      outs: ["data/reference/${item}"]
      deps: [data/parsed,
        stages/reference_holdout.py, taxalm/datasets/open/sites.py, taxalm/files.py, taxalm/formats/counts.py, taxalm/formats/writing.py, taxalm/learners/similarity.py, taxalm/profiles/abundance.py, taxalm/profiles/depth.py, taxalm/profiles/groups.py, taxalm/profiles/host.py, taxalm/profiles/names.parquet, taxalm/profiles/names.py, taxalm/profiles/namesakes.parquet, taxalm/profiles/parquet.py, taxalm/profiles/placing.py, taxalm/profiles/repairs.py, taxalm/profiles/table.py, taxalm/profiles/taxonomy.py, taxalm/profiles/weights.py, taxalm/reference/build/augmentation.py, taxalm/reference/build/batches.py, taxalm/reference/build/centres.py, taxalm/reference/build/community_types.yaml, taxalm/reference/build/habitat_scores.py, taxalm/reference/build/holdout.py, taxalm/reference/build/labels.py, taxalm/reference/build/mixtures.py, taxalm/reference/build/settings.py, taxalm/reference/build/simulation.py, taxalm/reference/build/studies.py, taxalm/reference/build/training.py, taxalm/reference/calibration.py, taxalm/reference/clades.py, taxalm/reference/cohorts.py, taxalm/reference/community_types.py, taxalm/reference/habitats.py, taxalm/reference/kinds.py, taxalm/reference/neighbours.py, taxalm/reference/network.py, taxalm/reference/taxa.py, taxalm/tokens/encoding.py, taxalm/tokens/synonyms.py, taxalm/tokens/synonyms.tsv, data/versions/numpy, data/versions/openpyxl, data/versions/pandas, data/versions/pyarrow, data/versions/scikit-learn, data/versions/scipy, data/versions/torch]  # generated
  reference_report:
    foreach: ${reference.reports}
    do:
      cmd: python -m stages.reference_report ${item}
      params: [reference.methods, seed]
      metrics: ["metrics/${item}.json": {cache: false}]
      deps: [data/reference/scores, data/reference/habitats,
        stages/reference_report.py, taxalm/datasets/open/sites.py, taxalm/evaluation/bootstrap.py, taxalm/files.py, taxalm/formats/counts.py, taxalm/learners/similarity.py, taxalm/profiles/abundance.py, taxalm/profiles/depth.py, taxalm/profiles/groups.py, taxalm/profiles/host.py, taxalm/profiles/names.parquet, taxalm/profiles/names.py, taxalm/profiles/namesakes.parquet, taxalm/profiles/parquet.py, taxalm/profiles/placing.py, taxalm/profiles/repairs.py, taxalm/profiles/table.py, taxalm/profiles/taxonomy.py, taxalm/profiles/weights.py, taxalm/reference/build/labels.py, taxalm/reference/build/studies.py, taxalm/reference/build/summary.py, taxalm/reference/cohorts.py, taxalm/reference/kinds.py, taxalm/reference/taxa.py, taxalm/tokens/encoding.py, taxalm/tokens/synonyms.py, taxalm/tokens/synonyms.tsv, data/versions/numpy, data/versions/pandas, data/versions/pyarrow, data/versions/scikit-learn, data/versions/scipy]  # generated
  reference_fit:
    foreach: ${reference.models}
    do:
      cmd: python -m stages.reference_fit ${item}
      params: [reference.left_out, reference.recipe]
      outs: ["models/${item}"]
      deps: [data/parsed, metrics/transfer.json, data/reference/habitats,
        stages/reference_fit.py, taxalm/arrays.py, taxalm/datasets/open/catalogue.py, taxalm/datasets/open/catalogue.yaml, taxalm/datasets/open/sites.py, taxalm/downloads/web.py, taxalm/files.py, taxalm/formats/counts.py, taxalm/learners/growing.py, taxalm/learners/logistic.py, taxalm/learners/similarity.py, taxalm/learners/trees.py, taxalm/profiles/abundance.py, taxalm/profiles/depth.py, taxalm/profiles/groups.py, taxalm/profiles/host.py, taxalm/profiles/names.parquet, taxalm/profiles/names.py, taxalm/profiles/namesakes.parquet, taxalm/profiles/parquet.py, taxalm/profiles/placing.py, taxalm/profiles/repairs.py, taxalm/profiles/table.py, taxalm/profiles/taxonomy.py, taxalm/profiles/weights.py, taxalm/reference/build/augmentation.py, taxalm/reference/build/batches.py, taxalm/reference/build/building.py, taxalm/reference/build/centres.py, taxalm/reference/build/community_types.yaml, taxalm/reference/build/labels.py, taxalm/reference/build/settings.py, taxalm/reference/build/simulation.py, taxalm/reference/build/studies.py, taxalm/reference/build/training.py, taxalm/reference/calibration.py, taxalm/reference/clades.py, taxalm/reference/cohorts.py, taxalm/reference/community_types.py, taxalm/reference/habitats.py, taxalm/reference/kinds.py, taxalm/reference/neighbours.py, taxalm/reference/network.py, taxalm/reference/packaged.py, taxalm/reference/signature.py, taxalm/reference/taxa.py, taxalm/reference/weights, taxalm/tasks/task.py, taxalm/tokens/encoding.py, taxalm/tokens/synonyms.py, taxalm/tokens/synonyms.tsv, data/versions/numpy, data/versions/pandas, data/versions/pyarrow, data/versions/scikit-learn, data/versions/scipy, data/versions/torch]  # generated

  # The read model. These stages are off until `reads=` names a profile: see docs/reads.md.
  reads_download:
    foreach: ${reads.download}
    do:
      cmd: python -m stages.reads_download ${key}
      params: [reads.name, "reads.download.${key}"]
      outs: ["data/raw/reads/${reads.name}/${key}"]
      deps: [
        stages/reads_download.py, taxalm/datasets/refseq.py, taxalm/downloads/web.py, taxalm/files.py]  # generated
  reads_simulate:
    foreach: ${reads.simulate}
    do:
      cmd: python -m stages.reads_simulate ${key}
      params: ["reads.simulate.${key}", reads.markers]
      outs: ["data/raw/reads/${key}"]
      deps: [
        stages/reads_simulate.py, taxalm/files.py, taxalm/profiles/names.parquet, taxalm/profiles/names.py, taxalm/profiles/namesakes.parquet, taxalm/profiles/placing.py, taxalm/profiles/taxonomy.py, taxalm/reads/comparison/simulation.py, taxalm/reads/dna.py, taxalm/reads/reference.py, taxalm/tokens/sequences.py, data/versions/numpy, data/versions/pyarrow, data/versions/scipy]  # generated
  reads_markers:
    foreach: ${reads.markers}
    do:
      cmd: python -m stages.reads_markers ${key}
      params: [reads.name, "reads.markers.${key}", reads.protocol]
      outs: ["data/reads/markers/${key}"]
      deps: ["data/raw/reads/${reads.name}/${key}",
        stages/reads_markers.py, taxalm/files.py, taxalm/formats/bare_names.py, taxalm/formats/cells.py, taxalm/formats/columns.py, taxalm/formats/content.py, taxalm/formats/cumulative.py, taxalm/formats/delimited.py, taxalm/formats/fastx.py, taxalm/formats/layout.py, taxalm/formats/lineages.py, taxalm/formats/long.py, taxalm/formats/numbers.py, taxalm/formats/r_file.py, taxalm/formats/r_objects.py, taxalm/formats/r_tables.py, taxalm/formats/refusals.py, taxalm/formats/sheet.py, taxalm/formats/table.py, taxalm/formats/taxa.py, taxalm/formats/taxa_columns.py, taxalm/formats/taxa_rows.py, taxalm/formats/taxon_values.py, taxalm/formats/taxonomy_file.py, taxalm/formats/workbook.py, taxalm/profiles/names.parquet, taxalm/profiles/names.py, taxalm/profiles/namesakes.parquet, taxalm/profiles/placing.py, taxalm/profiles/table.py, taxalm/profiles/taxonomy.py, taxalm/reads/comparison/markers.py, taxalm/reads/dna.py, taxalm/reads/headers.py, taxalm/reads/reference.py, taxalm/reads/reference_file.py, taxalm/reads/taxa.py, taxalm/tokens/sequences.py, data/versions/numpy, data/versions/openpyxl, data/versions/pandas, data/versions/pyarrow, data/versions/scipy]  # generated
  reads_fragment:
    foreach: ${reads.encoders}
    do:
      cmd: python -m stages.reads_fragment ${item}
      params: [reads.corpus, reads.markers, reads.test_folds, reads.encoder, reads.fragments, seed]
      outs: ["data/reads/corpus/${item}"]
      deps: ["${reads.corpus}",
        stages/reads_fragment.py, taxalm/arrays.py, taxalm/files.py, taxalm/formats/content.py, taxalm/formats/fastx.py, taxalm/models/architecture.py, taxalm/profiles/names.parquet, taxalm/profiles/names.py, taxalm/profiles/namesakes.parquet, taxalm/profiles/placing.py, taxalm/profiles/taxonomy.py, taxalm/reads/comparison/markers.py, taxalm/reads/dna.py, taxalm/reads/metaberta/corpus.py, taxalm/reads/metaberta/design.py, taxalm/reads/metaberta/packed.py, taxalm/reads/reference.py, taxalm/reads/taxa.py, taxalm/tokens/sequences.py, data/versions/numpy, data/versions/pyarrow, data/versions/scipy]  # generated
  reads_pretrain:
    foreach: ${reads.encoders}
    do:
      cmd: python -m stages.reads_pretrain ${item}
      params: [
        reads.encoder, reads.objective, reads.views, reads.masking, reads.pretrain,
        reads.budget.pretrain_tokens, seed,
      ]
      outs: ["models/reads/${item}"]
      deps: ["data/reads/corpus/${item}",
        stages/reads_pretrain.py, taxalm/arrays.py, taxalm/files.py, taxalm/models/architecture.py, taxalm/models/attention.py, taxalm/models/backbone.py, taxalm/models/dropout.py, taxalm/models/hardware.py, taxalm/models/layout.py, taxalm/models/network.py, taxalm/outputs.py, taxalm/reads/dna.py, taxalm/reads/metaberta/contrastive.py, taxalm/reads/metaberta/design.py, taxalm/reads/metaberta/encoder.py, taxalm/reads/metaberta/masking.py, taxalm/reads/metaberta/migration.py, taxalm/reads/metaberta/packed.py, taxalm/tokens/draws.py, taxalm/tokens/encoding.py, taxalm/tokens/sequences.py, taxalm/training/checkpoint.py, taxalm/training/epochs.py, taxalm/training/graphs.py, taxalm/training/loop.py, taxalm/training/objective.py, taxalm/training/optimisers.py, taxalm/training/processes.py, taxalm/training/settings.py, taxalm/training/step.py, data/versions/accelerate, data/versions/numpy, data/versions/pandas, data/versions/scipy, data/versions/torch]  # generated
  reads_control:
    foreach: ${reads.controls}
    do:
      cmd: python -m stages.reads_control ${item}
      params: [reads.encoder, reads.dnabert, seed]
      outs: ["models/reads/${item}"]
      deps: [
        stages/reads_control.py, taxalm/arrays.py, taxalm/files.py, taxalm/models/architecture.py, taxalm/models/attention.py, taxalm/models/backbone.py, taxalm/models/dropout.py, taxalm/models/hardware.py, taxalm/models/layout.py, taxalm/models/network.py, taxalm/outputs.py, taxalm/reads/dna.py, taxalm/reads/metaberta/design.py, taxalm/reads/metaberta/dnabert.py, taxalm/reads/metaberta/encoder.py, taxalm/reads/metaberta/migration.py, taxalm/tokens/encoding.py, taxalm/tokens/sequences.py, data/versions/numpy, data/versions/pandas, data/versions/scipy, data/versions/torch, data/versions/transformers]  # generated
  reads_embed: &reads_embed
    matrix: {encoder: "${reads.encoders}", marker: "${reads.markers}"}
    cmd: python -m stages.reads_embed ${item.encoder} ${item.marker}
    params: [reads.learners, reads.test_folds, reads.trees, seed]
    outs: ["data/reads/embedded/${item.marker}/${item.encoder}.safetensors"]
    deps: ["models/reads/${item.encoder}", "data/reads/markers/${item.marker}",
      stages/reads_embed.py, taxalm/arrays.py, taxalm/files.py, taxalm/models/architecture.py, taxalm/models/attention.py, taxalm/models/backbone.py, taxalm/models/dropout.py, taxalm/models/hardware.py, taxalm/models/layout.py, taxalm/models/network.py, taxalm/outputs.py, taxalm/profiles/names.parquet, taxalm/profiles/names.py, taxalm/profiles/namesakes.parquet, taxalm/profiles/placing.py, taxalm/profiles/taxonomy.py, taxalm/reads/comparison/baselines.py, taxalm/reads/comparison/markers.py, taxalm/reads/dna.py, taxalm/reads/metaberta/design.py, taxalm/reads/metaberta/dnabert.py, taxalm/reads/metaberta/embedding.py, taxalm/reads/metaberta/encoder.py, taxalm/reads/metaberta/migration.py, taxalm/reads/reference.py, taxalm/reads/taxa.py, taxalm/tokens/encoding.py, taxalm/tokens/sequences.py, data/versions/numpy, data/versions/pandas, data/versions/pyarrow, data/versions/scikit-learn, data/versions/scipy, data/versions/torch, data/versions/transformers]  # generated
  reads_embed_control:
    <<: *reads_embed
    matrix: {encoder: "${reads.controls}", marker: "${reads.markers}"}
  reads_finetune:
    matrix: {encoder: "${reads.finetuned}", marker: "${reads.markers}"}
    cmd: python -m stages.reads_finetune ${item.encoder} ${item.marker}
    params: [reads.finetune, reads.views, reads.budget.finetune_tokens, reads.test_folds, seed]
    outs: ["data/reads/finetuned/${item.marker}/${item.encoder}"]
    deps: ["models/reads/${item.encoder}", "data/reads/markers/${item.marker}",
      stages/reads_finetune.py, taxalm/arrays.py, taxalm/files.py, taxalm/models/architecture.py, taxalm/models/attention.py, taxalm/models/backbone.py, taxalm/models/dropout.py, taxalm/models/hardware.py, taxalm/models/layout.py, taxalm/models/network.py, taxalm/outputs.py, taxalm/profiles/names.parquet, taxalm/profiles/names.py, taxalm/profiles/namesakes.parquet, taxalm/profiles/placing.py, taxalm/profiles/taxonomy.py, taxalm/reads/comparison/baselines.py, taxalm/reads/comparison/markers.py, taxalm/reads/dna.py, taxalm/reads/metaberta/contrastive.py, taxalm/reads/metaberta/design.py, taxalm/reads/metaberta/dnabert.py, taxalm/reads/metaberta/embedding.py, taxalm/reads/metaberta/encoder.py, taxalm/reads/metaberta/migration.py, taxalm/reads/metaberta/packed.py, taxalm/reads/reference.py, taxalm/reads/taxa.py, taxalm/tokens/draws.py, taxalm/tokens/encoding.py, taxalm/tokens/sequences.py, taxalm/training/checkpoint.py, taxalm/training/epochs.py, taxalm/training/graphs.py, taxalm/training/loop.py, taxalm/training/objective.py, taxalm/training/optimisers.py, taxalm/training/processes.py, taxalm/training/settings.py, taxalm/training/step.py, data/versions/accelerate, data/versions/numpy, data/versions/pandas, data/versions/pyarrow, data/versions/scikit-learn, data/versions/scipy, data/versions/torch, data/versions/transformers]  # generated
  reads_baselines:
    matrix: {marker: "${reads.markers}", method: "${reads.baselines}"}
    cmd: python -m stages.reads_baselines ${item.marker} ${item.method}
    params: [reads.test_folds, reads.trees, seed]
    outs: ["data/reads/baselines/${item.marker}/${item.method}.safetensors"]
    deps: ["data/reads/markers/${item.marker}",
      stages/reads_baselines.py, taxalm/arrays.py, taxalm/files.py, taxalm/profiles/names.parquet, taxalm/profiles/names.py, taxalm/profiles/namesakes.parquet, taxalm/profiles/placing.py, taxalm/profiles/taxonomy.py, taxalm/reads/classifier/index.py, taxalm/reads/classifier/kernels.py, taxalm/reads/classifier/voting.py, taxalm/reads/comparison/baselines.py, taxalm/reads/comparison/markers.py, taxalm/reads/comparison/methods.py, taxalm/reads/dna.py, taxalm/reads/reference.py, taxalm/reads/taxa.py, taxalm/tokens/sequences.py, data/versions/numba, data/versions/numpy, data/versions/pyarrow, data/versions/scikit-learn, data/versions/scipy]  # generated
  reads_report:
    foreach: ${reads.reports}
    do:
      cmd: python -m stages.reads_report ${item}
      params: [reads]
      outs: ["metrics/${item}.html": {cache: false}]
      metrics: ["metrics/${item}.json": {cache: false}]
      deps: [data/reads, models/reads,
        stages/reads_report.py, taxalm/arrays.py, taxalm/evaluation/bootstrap.py, taxalm/evaluation/metrics.py, taxalm/files.py, taxalm/models/architecture.py, taxalm/profiles/names.parquet, taxalm/profiles/names.py, taxalm/profiles/namesakes.parquet, taxalm/profiles/placing.py, taxalm/profiles/taxonomy.py, taxalm/reads/comparison/markers.py, taxalm/reads/dna.py, taxalm/reads/metaberta/design.py, taxalm/reads/reference.py, taxalm/reads/taxa.py, taxalm/reports/figures.py, taxalm/reports/page.html, taxalm/reports/page.py, taxalm/reports/reads/figures.py, taxalm/reports/reads/page.py, taxalm/reports/reads/results.py, taxalm/tokens/sequences.py, data/versions/matplotlib, data/versions/numpy, data/versions/pandas, data/versions/pyarrow, data/versions/scikit-learn, data/versions/scipy]  # generated

# Listing the folder keeps the last model's files in view, so a diff does not show them as removed.
metrics: [metrics/stages]
plots:
  - metrics/loss.csv: {x: step, y: val_loss, title: Pretraining validation loss}
