"""Run a model folder: featurise text, run its ONNX network, decode spans. It knows nothing of contracts."""

from qiyao.runtime.tagger import Tagger
from qiyao.runtime.tags import Prediction

__all__ = ["Prediction", "Tagger"]
