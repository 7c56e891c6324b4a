import pytest
from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers

CHARACTERS = [*map(chr, range(32, 127)), "\n", "×"]


def write_tokenizer(folder, longest_number):
    """A token for each character, and for each run of up to `longest_number` digits."""
    numbers = [f"{n:0{width}}" for width in range(2, longest_number + 1) for n in range(10**width)]
    vocabulary = {token: index for index, token in enumerate(["<unk>", *CHARACTERS, *numbers])}
    tokenizer = Tokenizer(models.WordLevel(vocabulary, "<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(rf"\d{{1,{longest_number}}}|\D"), "isolated")
    tokenizer.decoder = decoders.Fuse()
    folder.mkdir(exist_ok=True)
    tokenizer.save(str(folder / "tokenizer.json"))
    return len(vocabulary)


def write_model(folder, longest_number):
    torch = pytest.importorskip("torch", reason="the probes need the extra [probe]")
    transformers = pytest.importorskip("transformers", reason="the probes need the extra [probe]")
    config = transformers.LlamaConfig(
        vocab_size=write_tokenizer(folder, longest_number),
        hidden_size=16,
        intermediate_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        max_position_embeddings=600,
        initializer_range=0.3,
    )
    torch.manual_seed(0)
    transformers.LlamaForCausalLM(config).save_pretrained(folder)
    (folder / "tokenizer_config.json").write_text('{"tokenizer_class": "PreTrainedTokenizerFast"}')
    return folder


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """The folder of a small random transformer with a token for each digit."""
    return write_model(tmp_path_factory.mktemp("tiny"), 1)


@pytest.fixture(scope="session")
def tiny_pairs(tmp_path_factory):
    """The same, with digits in twos."""
    return write_model(tmp_path_factory.mktemp("pairs"), 2)


@pytest.fixture(scope="session")
def subject(tiny):
    from cotscope.probes.subject import Subject

    return Subject.load(tiny, device="cpu")


@pytest.fixture
def triples(tmp_path):
    """A model name for a tokenizer alone, with digits in threes."""
    write_tokenizer(tmp_path / "triples", 3)
    return f"local/{tmp_path / 'triples'}"
