from dataclasses import asdict, replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest
import torch
import yaml

from taxalm.errors import TaxalmError
from taxalm.models.layout import PerSample, make_batch
from taxalm.reads.dna import cut, encode, kmers, random_dna, reverse_complement, tiles
from taxalm.reads.metaberta import own_encoder
from taxalm.reads.metaberta.design import Design, variant
from taxalm.reads.metaberta.dnabert import Dnabert
from taxalm.reads.metaberta.embedding import embed, embed_either_strand, open_encoder
from taxalm.reads.metaberta.encoder import Encoder, save_encoder
from taxalm.reads.metaberta.finetuning import Taxonomic, Views, Windows, finetune
from taxalm.reads.metaberta.masking import Fragments, Masking, pretrain
from taxalm.reads.taxa import taxon_codes
from taxalm.training.settings import Budget
from tests.conftest import ROOT
from tests.support import SETTINGS

CPU = torch.device("cpu")
SMALL = Design(k=4, hidden=16, layers=2, heads=2, feedforward=16, length=40)


def noise(*lengths):
    return random_dna(np.array(lengths), np.random.default_rng(0))


def test_rotary_positions_change_the_output_and_are_relative():
    tokens = kmers(noise(30), 4)
    rotary, absolute = Encoder(SMALL), Encoder(replace(SMALL, positions="absolute"))
    for parameter in rotary.parameters():
        torch.nn.init.normal_(parameter, generator=torch.Generator().manual_seed(0))
    absolute.load_state_dict(rotary.state_dict(), strict=False)

    def states(encoder, places):
        return encoder(replace(make_batch(tokens, CPU), positions=torch.tensor(places.copy())))

    def differ(left, right):
        return not torch.allclose(left, right, atol=1e-3)

    places = np.arange(27)
    assert differ(states(rotary, places), states(absolute, places))
    assert differ(states(rotary, places), states(rotary, places[::-1]))
    assert not differ(states(rotary, places), states(rotary, places + 9))
    assert differ(states(absolute, places), states(absolute, places + 9))


@pytest.mark.parametrize("k", [3, 6])
@pytest.mark.parametrize("unit", ["spans", "tokens"])
def test_spans_hide_a_base_of_every_target_and_single_tokens_hardly_any(k, unit):
    dna, mask = noise(*[200] * 20), 4**k + 1
    batch, places, answers = Fragments(dna, k, mask, Masking(unit=unit)).collate(
        np.arange(20), CPU, 0.0, np.arange(20)
    )
    masked = batch.ids.numpy().reshape(20, -1) == mask
    assert masked.sum() == len(places)
    assert masked.mean() == pytest.approx(0.15, abs=0.025)
    assert answers.tolist() == kmers(dna, k).ids[masked.ravel()].tolist()
    secret = []
    for row in masked:
        hidden = np.convolve(~row, np.ones(k)) == 0  # bases that no visible k-mer covers
        secret += (np.convolve(hidden, np.ones(k), "valid") > 0)[row].tolist()
    assert np.mean(secret) == 1 if unit == "spans" else np.mean(secret) < 0.1


def test_a_block_with_dropout_compiles_to_one_graph():
    block = torch.compile(Encoder(SMALL).layers[0], fullgraph=True, backend="eager")
    states = block(torch.arange(16.0).repeat(6, 1), PerSample([3, 3], 0.5), torch.zeros(6, 4))
    assert not torch.equal(states[0], states[1])


def test_pretraining_learns_and_two_runs_agree():
    dna = encode(["ACGGT" * 8, "TTCA" * 10] * 16)
    records = [
        pretrain(Encoder(SMALL), dna, dna, Masking(), replace(SETTINGS, max_epochs=8), Budget(), 0)
        for _ in range(2)
    ]
    assert records[0] == records[1]
    assert records[0]["val_loss"] < 0.6 * np.log(4**4)


def test_the_taxonomic_loss_counts_every_rank():
    objective = Taxonomic(Encoder(SMALL), np.array([[0, 0], [0, 1], [1, 2]]))
    batch = make_batch(kmers(noise(9, 9), 4), CPU), torch.tensor([0, 2])
    expected = -(np.log([2 / 3, 1 / 3]).mean() + np.log([1 / 3, 1 / 3]).mean())
    assert objective(batch).item() == pytest.approx(expected)


def test_a_view_holds_a_share_of_one_windows_kmers_at_their_places():
    dna = noise(40, 13)
    windows = Windows(dna, np.array([0, 1]), 4, 40, Views(token_share=0.5))
    batch, _ = windows.collate(np.arange(2), CPU, 0.0, np.arange(2))
    assert batch.lengths.tolist() == [19, 5]
    for row in range(2):
        own = batch.samples == row
        assert batch.ids[own].tolist() == kmers(dna, 4)[row][batch.positions[own]].tolist()


def test_finetuning_classifies_held_out_sequences(gene):
    codes, rows = taxon_codes(gene.lineages)[:, :4], np.arange(216)
    known, held = rows[rows % 6 > 0], gene.dna.take(rows[::6])
    encoder = Encoder(replace(SMALL, k=6, layers=1, length=100))
    settings = replace(SETTINGS, batch_size=32, dropout=0.0, learning_rate=3e-2)
    model, _ = finetune(
        encoder, gene.dna.take(known), codes[known], Views(0.3), settings, Budget(), 0
    )
    sources, starts = tiles(held, 100)
    predicted = model.predict(cut(held, sources, starts, np.full(len(starts), 100)))
    assert (predicted == codes[::6][sources])[:, 3].mean() > 0.7  # of six orders


@pytest.mark.parametrize("positions", ["rotary", "absolute"])
def test_a_vector_depends_on_neither_padding_nor_strand_nor_saving(positions):
    encoder, dna = Encoder(replace(SMALL, positions=positions)), noise(40, 9, 3, 80)
    vectors = embed(encoder, dna)
    assert np.isnan(vectors).any(axis=1).tolist() == [False, False, True, False]
    assert vectors[1] == pytest.approx(embed(encoder, dna.take(np.array([1])))[0], abs=1e-6)
    halves = cut(dna, np.array([3, 3]), np.array([0, 40]), np.array([40, 40]))
    assert vectors[3] == pytest.approx(embed(encoder, halves).mean(axis=0), abs=1e-6)
    save_encoder(Path("saved"), encoder)
    turned = embed_either_strand(open_encoder(Path("saved")), reverse_complement(dna))
    np.testing.assert_allclose(turned, embed_either_strand(encoder, dna), atol=1e-6)


def test_dnabert_gets_the_ids_of_its_own_tokenizer():
    from transformers import BertConfig, BertForMaskedLM, BertTokenizer

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *map("".join, product("ATCG", repeat=6))]
    shape = {"hidden_size": 8, "num_attention_heads": 2, "intermediate_size": 8}
    bert = BertForMaskedLM(BertConfig(vocab_size=len(words), num_hidden_layers=2, **shape)).eval()
    bert.config.save_pretrained("published")
    torch.save(bert.state_dict(), "published/pytorch_model.bin")
    Path("published/vocab.txt").write_text("\n".join(words))
    Dnabert("published").save(Path("copy"))

    texts = ["ACGTTGCANGGCTAAC", "TTGACCA"]
    tokenizer = BertTokenizer.from_pretrained("published", do_lower_case=False)
    for text, vector in zip(texts, embed(open_encoder(Path("copy")), encode(texts)), strict=True):
        inputs = tokenizer(" ".join(text[at : at + 6] for at in range(len(text) - 5)))
        states = bert(torch.tensor([inputs["input_ids"]]), output_hidden_states=True).hidden_states
        assert vector == pytest.approx(states[-2][0].mean(dim=0).detach().numpy(), abs=1e-5)


def test_designs_variants_and_the_configuration_agree():
    encoder = Encoder(SMALL)
    assert sum(p.numel() for p in encoder.parameters()) - 258 * 16 == SMALL.parameters
    common, preset, sweep = (
        yaml.safe_load((ROOT / f"conf/reads/{name}.yaml").read_text())
        for name in ("common", "metaberta", "sweep")
    )
    assert (common["encoder"], common["views"]) == (asdict(Design()), asdict(Views()))
    assert common["finetune"] == asdict(own_encoder.SETTINGS)
    base = Design(**preset["encoder"])
    assert round(base.parameters / 1e6) == 151
    assert len({variant(name, base, 7) for name in sweep["encoders"]}) == len(sweep["encoders"])
    assert variant("k-3", base, 7) == (replace(base, k=3), 7)
    for name in ("k-7", "depth-2", "positions-relative_key", "hidden-ten"):
        with pytest.raises(TaxalmError, match=name.partition("-")[0]):
            variant(name, base, 7)
