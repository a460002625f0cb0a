"""One random community, written in each format, gives the same genus tokens and abundances."""

import json
import zipfile

import biom
import h5py
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from taxalm.formats.read import read_tables
from tests.formats.r_files import (
    r_columns,
    r_file,
    r_frame,
    r_list,
    r_matrix,
    r_object,
    r_pairs,
    r_raw,
    r_value,
    r_vector,
)

RANKS = ["Kingdom", "Phylum", "Class", "Order", "Family", "Genus"]
FAMILIES = {
    "Firmicutes Clostridia Clostridiales Lachnospiraceae": "Blautia Dorea Roseburia",
    "Firmicutes Bacilli Lactobacillales Streptococcaceae": "Lactococcus Streptococcus",
    "Bacteroidetes Bacteroidia Bacteroidales Prevotellaceae": "Prevotella Alloprevotella",
}
TAXA = [
    ("Bacteria", *above.split(), genus)
    for above, genera in FAMILIES.items()
    for genus in genera.split()
]
IDS = ["001", "1.10", "gut 3"]


def prefixed(names, separator="; ", top="k"):
    return separator.join(f"{p}__{name}" for p, name in zip(top + "pcofg", names, strict=False))


def clades(counts):
    """Every ancestor with the sum of what is below it, parents first."""
    sums = {}
    for taxon, row in counts.iterrows():
        for depth in range(1, 7):
            sums[taxon[:depth]] = sums.get(taxon[:depth], 0) + row
    return dict(sorted(sums.items()))


def save(frame, path, preamble="", sep="\t", **options):
    path.write_text(preamble + frame.to_csv(sep=sep, **options))
    return path


def features(counts):
    return [f"ASV{at}" for at in range(len(counts))]


def rank_table(counts):
    return pd.DataFrame(list(counts.index), index=features(counts), columns=RANKS)


def spelled(spelling):
    def writer(counts, folder):
        return [save(counts.set_axis(list(map(spelling, counts.index))), folder / "t.tsv")], None

    return writer


def gtdb_samples_as_rows(counts, folder):
    table = counts.set_axis([prefixed(taxon, ";", "d") for taxon in counts.index]).T
    return [save(table, folder / "t.csv", sep=",", index_label="Sample")], None


def genera_as_columns(counts, folder):
    table = (counts / 4).set_axis([taxon[-1] for taxon in counts.index]).T
    return [save(table, folder / "t.csv", sep=";", decimal=",")], None


def workbook(counts, folder):
    counts.set_axis(features(counts)).join(rank_table(counts)).to_excel(folder / "t.xlsx")
    return [folder / "t.xlsx"], None


def biom_table(counts, taxonomy=True):
    metadata = [{"taxonomy": prefixed(taxon).split("; ")} for taxon in counts.index]
    return biom.Table(counts.to_numpy(), features(counts), IDS, metadata if taxonomy else None)


def biom_json(counts, folder):
    (folder / "t.biom").write_text(biom_table(counts).to_json("test"))
    return [folder / "t.biom"], None


def biom_hdf5(counts, folder, taxonomy=True):
    with h5py.File(folder / "t.biom", "w") as file:
        biom_table(counts, taxonomy).to_hdf5(file, "test")
    return [folder / "t.biom"], None


def biom_convert(counts, folder):
    (folder / "t.txt").write_text(biom_table(counts).to_tsv("taxonomy", "taxonomy", "; ".join))
    return [folder / "t.txt"], None


def qiime2(counts, folder):
    taxonomy = pd.DataFrame({"Feature ID": features(counts), "Taxon": map(prefixed, counts.index)})
    members = {
        "feature-table.biom": biom_hdf5(counts, folder, taxonomy=False)[0][0],
        "taxonomy.tsv": save(taxonomy.assign(Confidence=0.9), folder / "x.tsv", index=False),
    }
    for name, path in members.items():
        with zipfile.ZipFile(path.with_suffix(".qza"), "w") as archive:
            archive.writestr("uuid/VERSION", "QIIME 2")
            archive.write(path, f"uuid/data/{name}")
    return [folder / "t.qza"], folder / "x.qza"


def cumulative(counts, separator):
    return pd.DataFrame({prefixed(c, separator): row for c, row in clades(counts).items()}).T


def metaphlan_merged(counts, folder):
    table = (100 * cumulative(counts, "|") / counts.sum()).round(5)
    return [save(table, folder / "t.txt", "#mpa_vJun23\n", index_label="clade_name")], None


def metaphlan2_singles(counts, folder):
    table = (100 * cumulative(counts, "|") / counts.sum()).round(5)
    header = "#SampleID\tMetaphlan2_Analysis\n"
    return [save(table[name], folder / f"{name}.txt", header, header=False) for name in IDS], None


def cumulative_with_semicolons(counts, folder):
    return [save(cumulative(counts, "; "), folder / "t.tsv")], None


def kraken_mpa(counts, folder):
    table = cumulative(counts, "|")
    return [save(table[name], folder / f"{name}.txt", header=False) for name in IDS], None


def kraken(counts, folder):
    for name in IDS:
        lines = [f"100.0\t{counts[name].sum()}\t0\tR\t1\troot\n"]
        for clade, row in clades(counts).items():
            own, code = row[name] * (len(clade) == 6), " DPCOFG"[len(clade)]
            lines.append(f"1.0\t{row[name]}\t{own}\t{code}\t2\t{'  ' * len(clade)}{clade[-1]}\n")
        (folder / f"{name}.kreport").write_text("".join(lines))
    return [folder / f"{name}.kreport" for name in IDS], None


def bracken(counts, folder):
    names = [f"{taxon[-1]} communis" for taxon in counts.index]
    table = pd.DataFrame({"name": names, "taxonomy_id": 2, "taxonomy_lvl": "S", "added_reads": 1})
    return [
        save(table.assign(new_est_reads=list(row)), folder / f"{name}.bracken", index=False)
        for name, row in counts.items()
    ], None


def mothur_shared(counts, folder):
    table = pd.DataFrame({"label": 0.03, "Group": IDS, "numOtus": len(counts)})
    table[features(counts)] = counts.to_numpy().T
    lineages = ["".join(f"{name}(100);" for name in taxon) for taxon in counts.index]
    taxonomy = pd.DataFrame({"OTU": features(counts), "Size": 5, "Taxonomy": lineages})
    return (
        [save(table, folder / "t.shared", index=False)],
        save(taxonomy, folder / "t.cons.taxonomy", index=False),
    )


def mothur_summary(counts, folder):
    sums = {(): counts.sum(), **clades(counts)}
    rank_ids, rows = {}, []
    for at, (clade, row) in enumerate(sums.items()):
        rank_ids[clade] = f"{rank_ids[clade[:-1]]}.{at}" if clade else "0"
        daughters = sum(other[:-1] == clade for other in sums if other)
        rows.append([len(clade), rank_ids[clade], ("Root", *clade)[-1], daughters, row.sum(), *row])
    table = pd.DataFrame(
        rows, columns=["taxlevel", "rankID", "taxon", "daughterlevels", "total", *IDS]
    )
    return [save(table, folder / "t.tax.summary", index=False)], None


def dada2_csv(counts, folder):
    table = save(counts.set_axis(features(counts)).T, folder / "t.csv", sep=",", quoting=2)
    return [table], save(rank_table(counts), folder / "taxa.txt", index_label=False)


def r_phyloseq(counts, taxa_are_rows):
    table = counts.set_axis(features(counts))
    slots = {"taxa_are_rows": r_vector([taxa_are_rows]), "class": r_vector(["otu_table"])}
    described = {"names": r_vector(["site"]), "row.names": r_vector(IDS[::-1])}
    parts = {
        "otu_table": r_matrix(table if taxa_are_rows else table.T, slots),
        "tax_table": r_matrix(rank_table(counts)[::-1], {"class": r_vector(["taxonomyTable"])}),
        "refseq": r_object("DNAStringSet", pool=r_raw(b"ACGTA")),
        "sam_data": r_vector(
            [r_vector(["gut", "not provided", "skin"])],
            described | {"class": r_vector(["sample_data"])},
        ),
    }
    return r_value(25, slots=parts | {"class": r_vector(["phyloseq"])})


def phyloseq_rds(counts, folder):
    return [r_file(folder / "t.rds", r_phyloseq(counts, taxa_are_rows=False))], None


def phyloseq_workspace(counts, folder):
    objects = r_pairs({"seed": r_vector([1]), "ps": r_phyloseq(counts, taxa_are_rows=True)})
    return [r_file(folder / "t.RData", objects, b"RDX2\n")], None


def dada2_rds(counts, folder):
    table = r_file(folder / "t.rds", r_matrix(counts.set_axis(features(counts)).T))
    return [table], r_file(folder / "taxa.rds", r_matrix(rank_table(counts)))


def dada2_workspace(counts, folder):
    table = counts.set_axis(features(counts)).T
    objects = {
        "with_chimeras": r_matrix(table.assign(chimera=7)),
        "seqtab": r_matrix(table),
        "taxa": r_matrix(rank_table(counts)),
    }
    return [r_file(folder / "t.RData", r_pairs(objects), b"RDX2\n")], None


def ampvis2(counts, folder):
    parts = {
        "abund": r_frame(counts.set_axis(features(counts))),
        "tax": r_frame(rank_table(counts)),
        "refseq": r_list({"ASV0": r_raw(b"\x88\x28")}),
    }
    return [r_file(folder / "t.rds", r_list(parts, {"class": r_vector(["ampvis2"])}))], None


def tree_summarized_experiment(counts, folder):
    def described(frame):
        names, size = r_vector(list(frame.index)), r_vector([len(frame)])
        return r_object("DFrame", rownames=names, nrows=size, listData=r_columns(frame))

    table = counts.set_axis(features(counts))
    assays = r_list({"clr": r_matrix(table - 9), "counts": r_matrix(table)})
    experiment = r_object(
        "TreeSummarizedExperiment",
        assays=r_object("SimpleAssays", data=r_object("SimpleList", listData=assays)),
        rowRanges=r_object("GRangesList", elementMetadata=described(rank_table(counts))),
        colData=described(pd.DataFrame({"site": "gut"}, IDS)),
    )
    return [r_file(folder / "t.rds", experiment)], None


def r_data_frame(counts, folder):
    table = counts.set_axis(features(counts)).join(rank_table(counts))
    return [r_file(folder / "t.rds", r_frame(table))], None


def r_matrix_of_genera(counts, folder):
    table = counts.set_axis([taxon[-1] for taxon in counts.index]).T.assign(age=40)
    return [r_file(folder / "t.rds", r_matrix(table))], None


def r_sparse_matrix(counts, folder):
    matrix = sparse.csc_array(counts.to_numpy())
    parts = {
        "i": matrix.indices,
        "p": matrix.indptr,
        "x": matrix.data,
        "Dim": np.array(matrix.shape),
    }
    table = r_object(
        "dgCMatrix",
        Dimnames=r_vector([r_vector(features(counts)), r_vector(IDS)]),
        **{name: r_vector(values.tolist()) for name, values in parts.items()},
    )
    taxonomy = r_file(folder / "taxa.rds", r_frame(rank_table(counts)))
    return [r_file(folder / "t.rds", table)], taxonomy


def one_file_a_sample(suffix, header, line):
    """``line`` writes a clade from its names, its path of taxids, its reads and its own reads."""

    def writer(counts, folder):
        sums = clades(counts)
        taxid = {clade: str(number) for number, clade in enumerate(sums, start=2)}
        for name in IDS:
            lines = [header.format(name)]
            for clade, row in sums.items():
                path = "|".join(taxid[clade[: at + 1]] for at in range(len(clade)))
                lines.append(line(clade, path, row[name], row[name] * (len(clade) == 6)))
            (folder / f"{name}{suffix}").write_text("\n".join(lines) + "\n")
        return [folder / f"{name}{suffix}" for name in IDS], None

    return writer


def rank_of(clade):
    return ["superkingdom", *RANKS[1:]][len(clade) - 1].lower()


REPORTS = {
    "krakenuniq": one_file_a_sample(
        ".krakenuniq.txt",
        "# KrakenUniq v1.0.4\n%\treads\ttaxReads\tkmers\tdup\tcov\ttaxID\trank\ttaxName",
        lambda c, _, n, own: f"1\t{n}\t{own}\t9\t1\tNA\t2\t{rank_of(c)}\t{'  ' * len(c)}{c[-1]}",
    ),
    "ganon": one_file_a_sample(
        ".tre",
        "unclassified\t-\t-\tunclassified\t0\t0\t0\t5\t5.0",
        lambda c, path, n, _: f"{rank_of(c)}\t2\t1|{path}\t{c[-1]}\t0\t0\t1\t1\t{n / 128}",
    ),
    "cami": one_file_a_sample(
        "_cami.profile",
        "@SampleID:{}\n@Version:0.9.1\n@@TAXID\tRANK\tTAXPATH\tTAXPATHSN\tPERCENTAGE",
        lambda c, path, n, _: f"2\t{rank_of(c)}\t{path}\t{'|'.join(c)}\t{n / 128}",
    ),
    "sylph": one_file_a_sample(
        ".sylphmpa",
        "#SampleID\tr.fq\nclade_name\trelative_abundance\tsequence_abundance\tANI",
        lambda c, _, n, __: f"{prefixed(c, '|', 'd')}\t{n / 128}\t50\tNA",
    ),
}


def cami_of_several_samples(counts, folder):
    paths, _ = REPORTS["cami"](counts, folder)
    (folder / "all.profile").write_text("\n".join(path.read_text() for path in paths))
    return [folder / "all.profile"], None


def melted(counts, spelling):
    table = counts.set_axis(list(map(spelling, counts.index)))
    return table.reset_index(names="taxon").melt("taxon", var_name="sample")


def long_table(counts, folder):
    return [save(melted(counts, prefixed), folder / "t.csv", sep=",")], None


def kaiju(counts, folder):
    rows = melted(counts, lambda taxon: taxon[-1])
    columns = {"file": "out/" + rows["sample"] + ".out", "percent": 1.5, "reads": rows["value"]}
    table = pd.DataFrame(columns | {"taxon_id": 2, "taxon_name": rows["taxon"]})
    return [save(table, folder / "t.tsv", index=False)], None


def singlem(counts, folder):
    rows = melted(counts, lambda taxon: f"Root; {prefixed(taxon, top='d')}")
    table = rows.rename(columns={"value": "coverage", "taxon": "taxonomy"})
    return [save(table[["sample", "coverage", "taxonomy"]], folder / "t.tsv", index=False)], None


def emu(counts, folder):
    ranks = rank_table(counts).rename(columns=str.lower).iloc[:, ::-1].assign(subspecies="")
    return [
        save(
            ranks.assign(abundance=list(row / row.sum())),
            folder / f"{name}_rel-abundance.tsv",
            index_label="tax_id",
        )
        for name, row in counts.items()
    ], None


def motus(counts, folder):
    table = counts.set_axis([f"{taxon[-1]} sp. [ref_mOTU_v3_1]" for taxon in counts.index])
    return [save(table, folder / "t.out", "# motus\n", index_label="#consensus_taxonomy")], None


def epi2me(counts, folder):
    table = counts.set_axis([";".join(["Bacteria", "Bacteria_none", *t[1:]]) for t in counts.index])
    return [save(table.assign(total=table.sum(axis=1)), folder / "t.tsv", index_label="tax")], None


TAXPASTA_RANKS = "no rank;superkingdom;clade;phylum;class;order;family;genus"


def with_clades(taxon):
    return ["cellular organisms", taxon[0], "Terrabacteria group", *taxon[1:]]


def taxpasta(counts, folder):
    lineages = [";".join(with_clades(taxon)) for taxon in counts.index]
    table = counts.reset_index(drop=True).assign(lineage=lineages, rank_lineage=TAXPASTA_RANKS)
    return [save(table, folder / "t.tsv", index_label="taxonomy_id")], None


def taxpasta_biom(counts, folder):
    paths, _ = biom_hdf5(counts, folder, taxonomy=False)
    with h5py.File(paths[0], "r+") as file:
        file["observation/metadata/taxonomy"] = list(map(with_clades, counts.index))
        file["observation/group-metadata/ranks"] = [TAXPASTA_RANKS]
        file.attrs["shape"] = np.array(counts.shape, dtype=float)
        del file["sample/metadata"]
    return paths, None


def rbiom(counts, folder):
    document = json.loads(biom_table(counts).to_json("test"))
    document["rows"] = dict(enumerate(document["rows"], start=1))
    (folder / "t.biom").write_text(json.dumps(document))
    return [folder / "t.biom"], None


def lefse(counts, folder):
    table = pd.DataFrame({"|".join(clade): row for clade, row in clades(counts).items()}).T
    above = "class\till\twell\till\nage\t3\t4\t5\n"
    return [save(table, folder / "t.txt", above, index_label="sample_id")], None


def spaces_with_sintax(counts, folder):
    lineages = [prefixed(taxon, ",", "d").replace("__", ":") for taxon in counts.index]
    guesses = pd.DataFrame(
        {"guess": "d:Bacteria(1.00),g:Vibrio(0.20)", "strand": "+"}, features(counts)
    )
    return (
        [save(counts.set_axis(features(counts)), folder / "t.txt", sep=" ", index_label=False)],
        save(guesses.assign(kept=lineages), folder / "t.sintax", header=False),
    )


def workbook_of_three_sheets(counts, folder):
    with pd.ExcelWriter(folder / "t.xlsx") as book:
        pd.DataFrame({"age": 3}, IDS).to_excel(book, sheet_name="samples")
        rank_table(counts).to_excel(book, sheet_name="taxonomy")
        counts.set_axis(features(counts)).to_excel(book, sheet_name="counts")
    return [folder / "t.xlsx"], folder / "t.xlsx"


def atlas(counts, folder):
    lists = {"Taxa": [list(map(prefixed, counts.index))] * 3}
    lists["Relative Abundances"] = counts.to_numpy().T.tolist()
    pd.DataFrame(lists, index=IDS).to_parquet(folder / "t.parquet")
    return [folder / "t.parquet"], None


WRITERS = {
    "greengenes": spelled(lambda taxon: f"{prefixed(taxon)}; s__"),
    "mgnify": spelled(lambda taxon: "s" + prefixed(taxon, ";").replace(";p__", ";k__;p__")),
    "silva": spelled(lambda taxon: ";".join(f"D_{at}__{name}" for at, name in enumerate(taxon))),
    "prefix_free": spelled(";".join),
    "genera": spelled(lambda taxon: taxon[-1]),
    "rdp_with_a_subclass": spelled(lambda taxon: ";".join([*taxon[:3], "Novidae", *taxon[3:]])),
    **REPORTS,
} | {
    writer.__name__: writer
    for writer in (
        *(gtdb_samples_as_rows, genera_as_columns, workbook, atlas),
        *(biom_json, biom_hdf5, biom_convert, qiime2),
        *(metaphlan_merged, metaphlan2_singles, cumulative_with_semicolons),
        *(kraken, kraken_mpa, bracken, mothur_shared, mothur_summary),
        *(dada2_csv, dada2_rds, phyloseq_rds, phyloseq_workspace, dada2_workspace),
        *(ampvis2, tree_summarized_experiment, r_data_frame, r_matrix_of_genera, r_sparse_matrix),
        *(cami_of_several_samples, kaiju, singlem, emu, motus, epi2me, taxpasta, taxpasta_biom),
        *(rbiom, lefse, long_table, spaces_with_sintax, workbook_of_three_sheets),
    )
}


def community(seed):
    rng = np.random.default_rng(seed)
    taxa = [TAXA[at] for at in rng.permutation(len(TAXA))[: rng.integers(2, len(TAXA) + 1)]]
    counts = rng.integers(1, 5000, (len(taxa), 3)) * (rng.random((len(taxa), 3)) < 0.7)
    counts[0] += 1
    return pd.DataFrame(counts, pd.Index(taxa, tupleize_cols=False), IDS)


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_genera(tmp_path, genera, name):
    for seed in range(4):
        counts = community(seed)
        found = genera(read_tables(*WRITERS[name](counts, tmp_path)))
        assert list(found) == IDS
        for sample, column in counts.items():
            expected = {f"g__{taxon[-1]}": n / column.sum() for taxon, n in column.items() if n}
            assert found[sample] == pytest.approx(expected, abs=1e-6)


def test_phyloseq_sample_data_follow_their_samples(tmp_path):
    metadata = read_tables(*phyloseq_rds(community(0), tmp_path)).profiles.metadata
    assert metadata["site"].fillna("masked").tolist() == ["skin", "masked", "gut"]
