# RefSeq's genomes and fungal loci, and DAIRYdb. No budget: this is for a GPU.
defaults: [common, _self_]

name: ncbi
markers:  # with the ranks that are scored
  16s: [phylum, order, genus]
  its: [phylum, order, family]
  28s: [phylum, order, family]
download:
  genomes:
    kind: genomes
    base_url: https://ftp.ncbi.nlm.nih.gov
    count: 2000  # about 2.5 GB; the paper has 33,902
    groups: [bacteria, archaea]
    seed: 0
  16s:
    kind: mothur
    url: https://raw.githubusercontent.com/marcomeola/DAIRYdb/65aa3bd15c74e9bb380884161be0cb758c8271d7/DAIRYdb_v1.2.4_20200604/DAIRYdb_v1.2.4_20200604_mothur/DAIRYdb_v1.2.4_20200604_mothur.tgz
    sha256: becb72a28e8e8a7a4f2c22e25fc45e1530c1ff6f60cdad8abf0894e562999f25
  its:
    kind: fungi
    base_url: ${reads.download.genomes.base_url}
    file: fungi.ITS.fna.gz
  28s:
    kind: fungi
    base_url: ${reads.download.genomes.base_url}
    file: fungi.28SrRNA.fna.gz
controls: [untrained, dnabert]
learners: [neighbours]  # a forest on embeddings takes hours with a thousand genera
