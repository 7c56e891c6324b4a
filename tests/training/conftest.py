import pytest


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """The folder of a model that has learnt some of 3 × 1 digits."""
    torch = pytest.importorskip("torch", reason="training needs the extra [probe]")
    from cotscope.training.loop import advance
    from cotscope.training.recipe import Recipe, Size

    folder, recipe = tmp_path_factory.mktemp("trained"), Recipe(Size(3, 1), steps=300, width=32)
    while advance(recipe, "running-sum", folder, torch.device("cpu")).step < recipe.steps:
        pass
    return folder
