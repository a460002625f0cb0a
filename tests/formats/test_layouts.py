"""Taxa are told from metadata and from statistics, in wide and long tables."""

import pandas as pd
import pytest

from taxalm.errors import TaxalmError
from taxalm.formats.frames import from_frame
from taxalm.formats.read import read_table, read_tables
from taxalm.profiles.taxonomy import token_of

BLAUTIA, DOREA = (f"k__Bacteria|p__Firmicutes|g__{name}" for name in ("Blautia", "Dorea"))
EXPECTED = {"A": {"g__Blautia": 0.75, "g__Dorea": 0.25}, "B": {"g__Blautia": 0.1, "g__Dorea": 0.9}}


def described(reading):
    return reading.profiles.metadata.iloc[:, 2:].to_dict("list")


@pytest.mark.parametrize("name", ["age", "Age", "BMI", "Diagnosis", "Calprotectin", "IL6", "Beta"])
@pytest.mark.parametrize("taxa", [("Blautia", "Dorea"), (BLAUTIA, DOREA)])
def test_a_numeric_column_or_row_that_is_no_taxon_is_metadata(write, genera, caplog, name, taxa):
    frame = pd.DataFrame([[3, 1, 50], [1, 9, 0]], ["A", "B"], [*taxa, name])
    first = frame[[name, *taxa]]
    for table in (frame, first, frame.T, first.T):
        reading = read_table(write(table.to_csv()))
        assert (genera(reading), described(reading)) == (EXPECTED, {name: ["50", "0"]})
    assert caplog.text.count(f"not as taxa: {name!r}") == 4
    assert not any("not as taxa" in note for note in reading.notes)
    with pytest.raises(TaxalmError, match=f"X has columns that are not taxa: {name!r}"):
        from_frame(frame)


def test_a_named_column_or_row_is_never_a_taxon(write, genera):
    frame = pd.DataFrame([[1, 3, 1], [0, 1, 9]], ["A", "B"], ["Salmonella", "Blautia", "Dorea"])
    for table in (frame, frame.T, frame.T[::-1]):
        reading = read_tables([write(table.to_csv())], not_taxa=["Salmonella"])
        assert (genera(reading), described(reading)) == (EXPECTED, {"Salmonella": ["1", "0"]})


@pytest.mark.parametrize(
    ("written", "token"),
    [
        ("Novibacterium", "g__Novibacterium"),
        ("Novigenus primus", "g__Novigenus"),
        ("UCG-005", "g__UCG-005"),
        ("UCG.005", "g__UCG-005"),
        ("Escherichia.Shigella", "g__Escherichia-Shigella"),
        ("Prevotella.copri", "g__Prevotella"),
        ("X.Ruminococcus..gnavus.group", "g__[Ruminococcus]_gnavus_group"),
        ("prevotella", "g__Prevotella"),
        ("f_Lachnospiraceae", "f__Lachnospiraceae"),
        ("Genus_Prevotella", "g__Prevotella"),
        ("ASV12_Prevotella", "g__Prevotella"),
        ("Firmicutes", "p__Firmicutes"),
    ],
)
def test_new_and_respelled_names_among_known_ones_are_taxa(write, genera, written, token):
    frame = pd.DataFrame([[1, 1, 2]], ["A"], ["Blautia", "Dorea", written])
    for table in (frame, frame.T):
        assert genera(read_table(write(table.to_csv())))["A"][token] == 0.5
    assert token in [token_of(text, "genus") for text in from_frame(frame).lineages]


def test_a_feature_id_among_names_is_unclassified_and_ids_alone_are_refused(write, genera):
    frame = pd.DataFrame([[3, 1, 4], [1, 9, 0]], ["A", "B"], ["Blautia", "Dorea", "ASV3"])
    for table in (frame, frame.T):
        reading = read_table(write(table.to_csv()))
        assert genera(reading) == EXPECTED
        assert reading.profiles.metadata["Unclassified Share"].tolist() == [0.5, 0]
    with pytest.raises(TaxalmError, match="only ids such as 'ASV3'"):
        from_frame(frame[["ASV3"]])


def test_a_name_of_open_rank_takes_the_rank_of_the_others(write, genera):
    classes = "taxon,A\nClostridia,1\nBacilli,1\nActinobacteria,2\n"
    assert genera(read_table(write(classes)))["A"]["c__Actinobacteria"] == 0.5
    phyla = classes.replace("Clostridia", "Firmicutes").replace("Bacilli", "Proteobacteria")
    assert genera(read_table(write(phyla)))["A"]["p__Actinobacteria"] == 0.5


@pytest.mark.parametrize(
    "above",
    [
        "sample\tA\tB\nstate\till\twell\n",
        "state\till\twell\nsample_id\tA\tB\n",
        "state\till\twell\nsubject_id\tA\tB\n",
    ],
)
def test_rows_above_the_taxa_are_metadata_and_one_names_the_samples(write, genera, above):
    many = "".join(f"field{row}\tx\tx\n" for row in range(150))
    reading = read_table(write(f"{above}{many}{BLAUTIA}\t3\t1\n{DOREA}\t1\t9\n"))
    assert genera(reading) == EXPECTED
    assert described(reading)["state"] == ["ill", "well"]


@pytest.mark.parametrize(
    "header",
    ["sample,genus,count", "Run,Genus,Count", "sample_id,taxon,rel_abund", "mouse,taxon,x"],
)
def test_a_long_table_is_pivoted(write, genera, header):
    rows = "A,Blautia,3\nB,Dorea,9\nA,Dorea,1\nB,Blautia,1\n"
    assert genera(read_table(write(f"{header}\n{rows}"))) == EXPECTED


def test_metadata_that_was_melted_with_the_taxa_is_metadata(write, genera):
    frame = pd.DataFrame({"sample": ["A", "B"], "age": [40, 7], "Blautia": [3, 1], "Dorea": [1, 9]})
    reading = read_table(write(frame.melt("sample").to_csv(index=False)))
    assert (genera(reading), described(reading)) == (EXPECTED, {"age": ["40", "7"]})


@pytest.mark.parametrize("name", ["subject", "sample"])
def test_a_long_table_whose_samples_take_two_columns_is_not_summed(write, name):
    rows = [f"{who},{day},{taxon},1" for who in "AB" for day in "12" for taxon in (BLAUTIA, DOREA)]
    with pytest.raises(TaxalmError, match=f"long table.*'{name}'"):
        read_table(write("\n".join([f"{name},day,taxon,count", *rows])))


@pytest.mark.parametrize(
    "table", ["Blautia,Dorea,class\n3,1,ill\n1,9,ill\n", "class,ill,ill\nBlautia,3,1\nDorea,1,9\n"]
)
def test_samples_without_ids_are_numbered(write, genera, caplog, table):
    reading = read_table(write(table))
    assert genera(reading) == {"1": EXPECTED["A"], "2": EXPECTED["B"]}
    assert described(reading) == {"class": ["ill", "ill"]}
    assert "numbered from 1" in caplog.text


def test_columns_that_name_the_host_are_no_lineage(write, genera):
    table = "id,host,Class,Blautia,Dorea\nA,Homo sapiens,x,3,1\nB,Mus musculus,y,1,9\n"
    assert genera(read_table(write(table))) == EXPECTED


def test_a_melted_phyloseq_keeps_what_describes_its_samples(write, genera):
    rows = [("A", 2, 40, "Blautia"), ("A", 1, 40, "Blautia"), ("A", 1, 40, "Dorea")]
    rows += [("B", 1, 7, "Blautia"), ("B", 0, 7, "Blautia"), ("B", 9, 7, "Dorea")]
    frame = pd.DataFrame(rows, columns=["Sample", "Abundance", "age", "Genus"])
    frame = frame.assign(OTU=["a", "b", "c"] * 2, Phylum="Firmicutes")
    reading = read_table(write(frame.to_csv()))
    assert (genera(reading), described(reading)) == (EXPECTED, {"age": ["40", "7"]})


def test_statistics_are_no_samples(write, genera, caplog):
    table = "genus,A,B,Mean abundance,SD,p-value\nBlautia,3,1,2,1,0.3\nDorea,1,9,5,4,0.1\n"
    assert genera(read_table(write(table))) == EXPECTED
    assert "Ignored columns: 'Mean abundance', 'SD', 'p-value'" in caplog.text


def test_several_measures_of_one_sample_are_one_sample(write, genera):
    table = "genus,reads,relative abundance\nBlautia,5,0.75\nDorea,5,0.25\n"
    assert genera(read_table(write(table, "A.csv"))) == {"A": EXPECTED["A"]}


def test_coded_genera_at_the_edges_of_a_sorted_table_are_taxa():
    names = ["02d06", "Blautia", "Dorea", "Roseburia", "rc4-4"]
    lineages = from_frame(pd.DataFrame([[1, 2, 3, 4, 5]], columns=names)).lineages
    assert sorted(text.split("g__")[1] for text in lineages) == names
