"""How far apart colours look, with full colour vision and without each kind of cone."""

import numpy as np

from treeviewer.render.theme import rgb

# Machado, Oliveira and Fernandes (2009), at full severity. They act on linear RGB.
SIGHTS = {
    "full": np.eye(3),
    "protanopia": [(0.152286, 1.052583, -0.204868), (0.114503, 0.786281, 0.099216), (-0.003882, -0.048116, 1.051998)],
    "deuteranopia": [(0.367322, 0.860646, -0.227968), (0.280085, 0.672501, 0.047413), (-0.01182, 0.04294, 0.968881)],
    "tritanopia": [(1.255528, -0.076749, -0.178779), (-0.078411, 0.930809, 0.147602), (0.004733, 0.691367, 0.3039)],
}
# The two steps of Ottosson's Oklab.
_TO_CONES = [(0.412221, 0.536333, 0.051446), (0.211903, 0.6807, 0.107397), (0.088302, 0.281719, 0.629979)]
_TO_OKLAB = [(0.210454, 0.793618, -0.004072), (1.977998, -2.428592, 0.450594), (0.025904, 0.782772, -0.808676)]


def seen(colours, sight):
    """(n, 3) In Oklab, scaled so that black and white lie 100 apart."""
    coded = np.array([rgb(colour) for colour in colours]) / 255
    linear = np.where(coded <= 0.04045, coded / 12.92, ((coded + 0.055) / 1.055) ** 2.4)
    simulated = (linear @ np.transpose(SIGHTS[sight])).clip(0, 1)
    return 100 * np.cbrt(simulated @ np.transpose(_TO_CONES)) @ np.transpose(_TO_OKLAB)


def least_apart(colours, others=None):
    """Among the colours, or between them and the others, for whichever sight does worst."""
    gaps = np.min(
        [np.linalg.norm(seen(colours, own)[:, None] - seen(others or colours, own), axis=2) for own in SIGHTS], axis=0
    )
    return float((gaps if others else gaps[np.triu_indices(len(colours), 1)]).min())
