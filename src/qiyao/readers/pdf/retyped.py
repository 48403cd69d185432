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

_LIFT = 0.08  # ems: PDFium takes 0.07 for the same place


def find_retyped(characters: Characters, unseen: Mask) -> list[TextObject]:
    """The later objects that lie on unseen characters, and so may have lost some of their own."""
    points, owners = middles(characters.corners[unseen]), characters.owners[unseen]
    hiding = set(owners.tolist())
    numbers = [number for number in range(min(hiding), len(characters.objects)) if number not in hiding]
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
