import pytest
import torch
from transformers import AutoModel, DebertaV2Config

from kgbuild.model.adapters import adapt, merge
from kgbuild.model.attention import speed_up
from kgbuild.model.encoder import unscripted


@pytest.mark.parametrize("length", [1, 5, 40])
def test_our_attention_and_merged_adapters_give_what_the_originals_do(length):
    torch.manual_seed(0)
    config = DebertaV2Config(
        vocab_size=50, hidden_size=32, num_hidden_layers=2, num_attention_heads=4, intermediate_size=32,
        relative_attention=True, position_buckets=8, max_position_embeddings=16, share_att_key=True,
        pos_att_type=["c2p", "p2c"], position_biased_input=False, initializer_range=0.5,
        hidden_dropout_prob=0, attention_probs_dropout_prob=0,
    )  # fmt: skip
    with unscripted():
        network = AutoModel.from_config(config)
    adapt(network.encoder)
    for name, weight in network.named_parameters():
        if name.endswith(".up"):
            weight.data.normal_(0, 0.1)
    pieces, present = torch.randint(50, (2, length)), torch.ones(2, length, dtype=torch.bool)
    present[1, length // 2 + 1 :] = False
    expected = network(pieces, present)[0][present]
    speed_up(network)
    assert torch.allclose(network(pieces, present)[0][present], expected, atol=1e-3)
    merge(network.eval())
    assert torch.allclose(network(pieces, present)[0][present], expected, atol=1e-3)
