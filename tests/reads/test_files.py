"""Reads, references and samples as users bring them."""

import bz2
import gzip
import lzma
from pathlib import Path

import pandas as pd
import pytest

from taxalm.errors import TaxalmError
from taxalm.formats.fastx import read_records
from taxalm.reads.classifier.samples import group_samples
from taxalm.reads.reference_file import read_reference

FASTA = b">one first\nACGTRN\n>two\nTTGA\n"
FASTQ = b"@one first\nACGTRN\n+\n@IIIII\n@two\nTTGA\n+\nIIII\n"
BLAUTIA = ("Bacteria", "Firmicutes", "Clostridia", "Eubacteriales", "Lachnospiraceae", "Blautia")
PREFIXED = ";".join(f"{rank}__{name}" for rank, name in zip("dpcofg", BLAUTIA, strict=True))
SINTAX = PREFIXED.replace("__", ":").replace(";", ",")


def saved(content, name="reads.fa"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return Path(name)


@pytest.mark.parametrize(
    "content",
    [
        FASTA,
        FASTQ,
        FASTQ.rstrip(),
        b"\n" + FASTQ + b"\n\n",
        FASTQ.replace(b"\n", b"\r\n"),
        b"\xef\xbb\xbf" + FASTA.replace(b"\n", b"\r\n"),
        FASTA.replace(b"\n", b"\r"),
        b"\n>one first \nacg\nurn\n\n>two\nUUGA",
        b">one first\n..AC--GTRN.\n>two\nTTGA;\n",
        gzip.compress(FASTQ[:20]) + gzip.compress(FASTQ[20:]),
        bz2.compress(FASTA),
        lzma.compress(FASTQ),
    ],
    ids=range(12),
)
def test_every_form_gives_the_same_records(content):
    assert list(read_records(saved(content))) == [("one first", "ACGTRN"), ("two", "TTGA")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (gzip.compress(FASTQ)[:-6], "cut off"),
        (FASTA.decode().encode("utf-16"), "not UTF-8"),
        (b">p\nMKLV\n", "'p' holds 'L'"),
        (b"id\tlineage\n", "neither FASTA"),
        *((FASTQ[:end], "cut off") for end in range(FASTQ.index(b"@two") + 1, len(FASTQ) - 1)),
    ],
    ids=lambda value: len(value),
)
def test_a_faulty_file_is_refused_by_name(content, message):
    with pytest.raises(TaxalmError, match=f"reads.fa.*{message}"):
        list(read_records(saved(content)))


@pytest.mark.parametrize(
    "header",
    [
        f"AB1.1.1500 {';'.join(BLAUTIA)};uncultured bacterium",
        f"{';'.join(BLAUTIA)};",
        f"{';'.join(BLAUTIA)};Blautia_Species;",
        f"RS_GCF_1.1~NZ_1 {PREFIXED};s__ [locus_tag=X] [location=1..1500]",
        f"Blautia_×_sp|KX1|SH1.09FU|reps|{PREFIXED};s__Blautia_sp",
        f"AB1;tax={SINTAX};",
    ],
)
def test_lineages_in_headers(header):
    reference, _ = read_reference(saved(f">{header}\nACGT\n"))
    assert reference.lineages == [(*BLAUTIA, None)]


@pytest.mark.parametrize(
    "table",
    [
        f"007\t{';'.join(BLAUTIA)};\nb\tUnassigned\nc\tBacteria\n".encode(),
        f"007\t{PREFIXED}\nb\tUnassigned\nc\td__Bacteria".encode(),
        f"Feature ID\tTaxon\r\n007\t{PREFIXED}\r\nb\t\r\nc\td__Bacteria\r\n".encode("utf-16"),
        f'id;lineage\n007;"{PREFIXED}"\nb;NA\nc;d__Bacteria\n'.encode("utf-8-sig"),
        None,
    ],
    ids=["mothur", "prefixes", "qiime in utf-16", "semicolons", "excel"],
)
def test_lineages_in_tables(table):
    path = saved(table or b"", "taxonomy.xlsx" if table is None else "taxonomy.txt")
    if table is None:
        cells = {"id": ["007", "b", "c"], "Taxon": [PREFIXED, "", "d__Bacteria"]}
        pd.DataFrame(cells).to_excel(path, index=False)
    reference, notes = read_reference(saved(">007 a note\nACGT\n>b\nAC\n"), path)
    assert reference.lineages == [(*BLAUTIA, None)]
    assert "Left out 1 with no named taxon or no bases: 'b'." in notes
    assert "1 ids of" in notes[-1]


@pytest.mark.parametrize(
    ("fasta", "with_table", "message"),
    [
        (">NR_1.1 Mucor sp. ITS region; from TYPE material\nACGT\n", False, "'NR_1.1'.*--taxonomy"),
        (">a\nACGT\n>z\nACGT\n", True, "1 sequences are not in .* taxonomy.tsv: 'z'"),
        (">a one\nACGT\n>a two\nACGG\n", True, "the id 'a' to two"),
        (">a\nACGT\n>a\nACGG\n", True, "the id 'a' to two"),
        (f">a\n{'A' * 20_001}\n", True, "not genomes"),
        ("", True, "holds no sequence"),
    ],
    ids=range(6),
)
def test_a_faulty_reference_is_refused(fasta, with_table, message):
    table = saved(f"a\t{PREFIXED}\n", "taxonomy.tsv") if with_table else None
    with pytest.raises(TaxalmError, match=message):
        read_reference(saved(fasta), table)


def samples_of(files):
    paths = [saved(f"@{read}\nAC\n+\nII\n", name) for name, read in files.items()]
    grouped = group_samples(paths).items()
    return {name: [len(run.files) for run in runs] for name, runs in grouped}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"a.1.fastq": "r", "b.FQ": "r"}, {"a.1": [1], "b": [1]}),
        ({"a_R2.fq": "r 2:N", "a_R1.fq": "r 1:N"}, {"a": [2]}),
        ({"a_1.fq": "SRR7.15.1", "a_2.fq": "SRR7.15.2"}, {"a": [2]}),
        ({"a_1.fq": "r/1", "a_2.fq": "r/2"}, {"a": [2]}),
        ({"mouse_1.fq": "r0", "mouse_2.fq": "r0"}, {"mouse_1": [1], "mouse_2": [1]}),
        (
            {f"a_S3_L00{lane}_R{side}_001.fastq": lane for lane in "12" for side in "12"},
            {"a": [2, 2]},
        ),
    ],
)
def test_files_become_samples(files, expected):
    assert samples_of(files) == expected


@pytest.mark.parametrize(
    "names",
    [
        ("x/a.fq", "y/a.fq"),
        ("a.fq", "a.fastq"),
        ("a_S1_L001_R1_001.fq", "a_S2_L001_R1_001.fq"),
    ],
)
def test_two_samples_cannot_share_a_name(names):
    with pytest.raises(TaxalmError, match="would both be the sample 'a'"):
        samples_of({name: f"read{number}" for number, name in enumerate(names)})


def test_mates_out_of_step_are_refused():
    paths = [saved(FASTQ, "a_R1.fq"), saved(FASTQ[: FASTQ.index(b"@two")], "a_R2.fq")]
    [run] = group_samples(paths)["a"]
    records = run.records()
    assert next(records).bases == "ACGTRNNACGTRN"
    with pytest.raises(TaxalmError, match="out of step at read 2"):
        next(records)
