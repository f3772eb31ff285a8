import json
from importlib.resources import files
from random import Random

import numpy as np
import pytest

from reasoner import ReasonerError
from reasoner.perception.network import Network

BUNDLED = files("reasoner.perception.text") / "reader.npz"


def test_a_saved_network_computes_what_torch_does(tmp_path):
    torch = pytest.importorskip("torch")
    nn = torch.nn

    class Residual(nn.Module):
        def __init__(self):
            super().__init__()
            self.residual = nn.Sequential(nn.Conv2d(4, 4, (1, 3), 1, (0, 2), (1, 2)), nn.ReLU())

        def forward(self, values):
            return values + self.residual(values)

    torch.manual_seed(0)
    layers = nn.Conv2d(1, 4, 3, (2, 1), 1, bias=False), nn.BatchNorm2d(4), nn.ReLU(), Residual(), nn.MaxPool2d(2)
    model = nn.Sequential(*layers, nn.Flatten(), nn.Dropout(), nn.Linear(4 * 5 * 8, 3))
    images = torch.rand(200, 1, 21, 17)
    model(images)
    Network.from_torch(model.eval(), {"heat": 2}).save(tmp_path / "model.npz")
    network = Network.load(tmp_path / "model.npz")
    assert network(images[:, 0].numpy()) == pytest.approx(model(images).detach().numpy(), abs=2e-3)
    assert network.notes == {"heat": 2}


def test_a_later_format_is_refused_by_name(tmp_path):
    np.savez(tmp_path / "later.npz", header=np.frombuffer(json.dumps({"version": 99}).encode(), np.uint8))
    with pytest.raises(ReasonerError, match=r"later\.npz.*version is 99"):
        Network.load(tmp_path / "later.npz")


def test_pickles_are_never_loaded(tmp_path):
    np.savez(tmp_path / "pickled.npz", header=np.array([{}], dtype=object))
    with pytest.raises(ReasonerError, match="pickle"):
        Network.load(tmp_path / "pickled.npz")


def test_damaged_files_give_one_clear_error(tmp_path):
    whole, random, path, refused = BUNDLED.read_bytes(), Random(0), tmp_path / "damaged.npz", 0
    for _ in range(60):
        at = random.choice((random.randrange(600), len(whole) - random.randrange(1200), random.randrange(len(whole))))
        path.write_bytes(whole[:at] + random.randbytes(4) + whole[at + 4 :] * random.randrange(2))
        try:
            Network.load(path)
        except ReasonerError as error:
            assert "damaged.npz" in str(error)
            refused += 1
    assert refused > 30


def test_the_bundled_weights_are_small():
    assert len(BUNDLED.read_bytes()) < 1_000_000
