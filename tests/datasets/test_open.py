import gzip
import hashlib
from pathlib import Path

import pandas as pd
import pytest

from taxalm.datasets.open.catalogue import File, Selection, catalogue, fetch_files
from taxalm.datasets.open.corpus import BODY_SITES
from taxalm.errors import TaxalmError
from taxalm.evaluation.task import COMMUNITY, GROUP, SPLIT
from taxalm.profiles.table import PIPELINE, RUN, SPECIMEN, STUDY
from taxalm.sources.web import Connection
from tests.datasets.servers import Reply, Site, serve
from tests.datasets.workspace import configure, contents, corpus, notes, report, run, task

CONTENT = b"taxon\tS1\ng__Dorea\t1\n"
FILE = File(
    "c", "corpus", "lab/repo", "abc", "MIT", "t.tsv", hashlib.sha256(CONTENT).hexdigest(), "s"
)
ADDRESS = "/lab/repo/abc/t.tsv"


@pytest.fixture
def site():
    with serve(Site()) as site:
        yield site


def fetch(site):
    fetch_files(Path("out"), [FILE], Selection(("c",), site.url, Connection(backoff=0)))
    return contents("out")


def test_a_pinned_file_is_retried_and_then_cached(site):
    site.files[ADDRESS] = CONTENT
    site.faults[ADDRESS] = [Reply(status=503), Reply(CONTENT[:5], headers={"Content-Length": 20})]
    assert fetch(site) == fetch(site) == {Path("c/t.tsv"): CONTENT}
    assert len(site.requests) == 3


def test_a_mirror_can_be_a_base_url(site, monkeypatch):
    site.files[f"/mirror{ADDRESS}"] = CONTENT
    monkeypatch.setenv("TAXALM_MIRROR", f"{site.url}/mirror/")
    assert fetch(site) == {Path("c/t.tsv"): CONTENT}


def test_a_mirror_folder_is_held_to_the_checksum(site, monkeypatch):
    monkeypatch.setenv("TAXALM_MIRROR", "mirror")
    with pytest.raises(TaxalmError, match=r"t\.tsv does not exist.*TAXALM_MIRROR"):
        fetch(site)
    copy = Path(f"mirror{ADDRESS}")
    copy.parent.mkdir(parents=True)
    copy.write_bytes(CONTENT[:-2])
    with pytest.raises(TaxalmError, match=r"t\.tsv is cut off or has changed"):
        fetch(site)
    assert not Path("out").exists()
    copy.write_bytes(CONTENT)
    assert fetch(site) == {Path("c/t.tsv"): CONTENT}
    assert site.requests == []


def test_a_task_cohort_cannot_join_the_corpus(site):
    configure(
        "data=open",
        f"data.fetch.corpus.base_url={site.url}",
        "data.fetch.corpus.collections=[mgnify,roswall]",
    )
    with pytest.raises(TaxalmError, match=r"'roswall' is not a corpus collection.*cfmd_food"):
        run("fetch corpus")


def test_the_catalogue_lists_no_file_twice():
    files = catalogue()
    assert len({file.name for file in files}) == len({file.sha256 for file in files}) == len(files)
    assert len({file.collection for file in files if file.use == "corpus"}) == 11


def test_biomes_are_mgnify_lineages(shared):
    known = gzip.decompress((shared / "mgnify/biome_lineages.txt.gz").read_bytes()).decode()
    used = {file.biome for file in catalogue()} - {None, "root:Mixed"}
    used |= {f"root:Host-associated:Human:{site}" for site in BODY_SITES.values()}
    assert used <= set(known.splitlines())


def test_real_collections(shared, monkeypatch):
    monkeypatch.setenv("TAXALM_MIRROR", str(shared / "mirror"))
    samples = {"mgnify": 2478, "tara_oceans": 139, "ecam": 743, "schubert_antibiotics": 177}
    configure("data=open", f"data.fetch.corpus.collections=[{','.join(samples)}]")
    run("fetch corpus", "parse")
    assert report("parsed")["collections"] == samples
    assert "model-labelled" in notes("parsed")
    rows = corpus().metadata
    twice = rows[rows[STUDY] == "ERP020550"].groupby(SPECIMEN)
    assert twice[PIPELINE].nunique().tolist() == [2, 2, 2]
    renamed = rows[rows[STUDY] == "ERP104173"]
    assert (renamed[RUN].nunique(), renamed[SPECIMEN].nunique()) == (2, 1)


def test_real_cohorts_have_the_reference_labels_and_groups(shared, monkeypatch):
    monkeypatch.setenv("TAXALM_MIRROR", str(shared / "mirror"))
    names = ["donor", "drug_exposure", "drug_class", "infant_age", "delivery_mode"]
    configure("data=open", f"tasks=[metabolite,{','.join(names)}]")
    run("fetch cohorts", "tasks")
    for name in names:
        built, profiles = task(name)
        rows = built.rows.set_axis([profiles.ids[row] for row in built.rows[COMMUNITY]])
        rows = rows.replace({"control": "True", "drug": "False"}).sort_index()
        path = shared / "cohorts" / name / "metadata.tsv"
        expected = pd.read_csv(path, sep="\t", dtype="str", index_col=0).sort_index()
        assert rows[built.targets[0]].to_dict() == expected["label"].to_dict()
        assert rows[GROUP].tolist() == expected["group"].tolist()
        assert rows.groupby(GROUP)[SPLIT].nunique().max() == 1

    metabolite, communities = task("metabolite")
    assert (len(metabolite.rows), len(communities)) == (12869, 277)
    assert len(metabolite.levels("Metabolite")) == 49
    assert metabolite.rows.groupby(GROUP)[SPLIT].nunique().max() == 1
