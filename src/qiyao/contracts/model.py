"""What can be known of a contract model without loading its network, or the rules around it."""

from pathlib import Path

from qiyao.contracts.labels import kind_of
from qiyao.runtime.folder import SHIPPED_MODELS, Manifest
from qiyao.runtime.tags import unspelt
from qiyao.schema.specs import Spec, own_spec

DEFAULT_MODEL = SHIPPED_MODELS / "contracts"


def own_fields(model: Path) -> list[Spec]:
    """The elements that a user's model finds beyond ours."""
    labels = (unspelt(label) for task in Manifest.load(model).tasks if task.name == "elements" for label in task.labels)
    return [own_spec(label) for label in dict.fromkeys(labels) if not kind_of(label)]
