import pytest

from taxalm.formats.counts import from_counts
from taxalm.profiles.host import host_kinds, host_shares

KINDS = {
    "d__Eukaryota; k__Metazoa; p__Chordata; g__Homo": "host",
    "d__Eukaryota; g__Mus; s__Mus musculus": "host",
    "Zea mays": "host",
    "k__Bacteria; p__Cyanobacteria; c__Chloroplast; o__Streptophyta": "chloroplast",
    "k__Bacteria; o__Rickettsiales; f__mitochondria; g__Zea": "mitochondria",
    "Bacteria;Cyanobacteria/Chloroplast;Cyanobacteria": None,
    "k__Fungi; g__Candida": None,
    "k__Viruses; s__Mus musculus papillomavirus": None,
    "Blautia": None,
}


def test_host_and_organelles_are_told_from_the_community():
    assert host_kinds(list(KINDS)) == list(KINDS.values())


def test_shares_are_of_the_classified_reads():
    lineages = ["Homo sapiens", "o__Chloroplast", "Blautia", "Unassigned"]
    profiles = from_counts([[5, 1, 4, 90], [0, 0, 0, 3]], lineages, ["A", "B"], "counts")
    shares = host_shares(profiles)
    assert shares.iloc[0].to_dict() == pytest.approx(
        {"host": 0.5, "chloroplast": 0.1, "mitochondria": 0}
    )
    assert not shares.iloc[1].any()
