"""Text that is typed exactly over hidden text.

PDFium drops a character that repeats one of the few before it in the same place, as it would for imitation bold. So
98600 typed over a covered 48600 is reported as 9 alone, until it is moved a little.
"""

import ctypes

import numpy as np
from pypdfium2 import raw

from qiyao.readers.layout.sheet import Mask, middles, within
from qiyao.readers.pdf.calls import api
from qiyao.readers.pdf.characters import Characters
from qiyao.readers.pdf.drawing import TextObject

_LOOK_BACK = 7  # characters, among which PDFium looks for a repeat
_LIFT = 0.08  # ems: PDFium takes 0.07 for the same place


def find_retyped(characters: Characters, unseen: Mask) -> list[TextObject]:
    """The objects that lie on unseen characters, and are drawn so soon after them that they may have lost some."""
    points, owners = middles(characters.corners[unseen]), characters.owners[unseen]
    hiding = set(owners.tolist())
    later = {owner + step for owner in hiding for step in range(1, _LOOK_BACK + 1)} - hiding
    numbers = sorted(number for number in later if number < len(characters.objects))
    boxes = characters.object_boxes(numbers)
    reach = np.ptp(characters.corners[unseen][:, [1, 3]], axis=1).max(initial=0) / 2  # a box holds only the ink
    return [
        characters.objects[number]
        for number, box in zip(numbers, (boxes + np.array([0, -reach, 0, reach])).tolist(), strict=True)
        if within(points, box).any()
    ]


def lift(text: TextObject) -> None:
    """Before the text page is loaded again."""
    api.FPDFTextObj_GetFontSize(text.handle, ctypes.byref(size := ctypes.c_float()))
    api.FPDFPageObj_GetMatrix(text.handle, ctypes.byref(matrix := raw.FS_MATRIX()))
    api.FPDFPageObj_Transform(text.handle, 1, 0, 0, 1, matrix.c * size.value * _LIFT, matrix.d * size.value * _LIFT)
