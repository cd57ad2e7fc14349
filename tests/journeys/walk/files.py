"""What a walk can open. All of it is small and synthetic."""

import numpy as np
from PIL import Image

import treeviewer
from tests.formats.plants.test_mtg import mtg
from tests.journeys.clinic import write_clinic
from tests.tracing.grey.vessels import phantom
from treeviewer.engine.synthetic.cohort import airway
from treeviewer.model.edits.pruning import prune

BROKEN = "broken.swc"
_PHYLOGRAMS = "(a:8,(b:3,(c:1,d:1):2):3);(a:6,(c:3,(b:1,d:1):2):3);(a:7,(d:2,(b:1,c:2):1):3);"
_UNCLEAR_TABLE = "id,parent,p,q,w\n1,-1,0,0.5,1\n2,1,0,10,1.5\n3,2,-5.5,15,2\n4,2,6,15,0\n"


def plain_files(folder):
    """A cohort with its table, single trees of it, flat trees, phylograms, and a file that is no tree."""
    clinic, random = write_clinic(folder), np.random.default_rng(0)
    (flat := folder / "flat").mkdir()
    for number, parents in enumerate(([-1, 0, 0], [-1, 0, 1, 1, 0], [-1, 0, 0, 2, 2, 4, 4], [-1, 0, 0, 0])):
        vectors = random.normal((0, -8), 4, (len(parents), 2))
        tree = treeviewer.Tree.from_vectors(parents, vectors, radii=[0.3] * 2 * len(parents))
        treeviewer.write(tree, flat / f"flat{number}.swc")
    (folder / "apes.nwk").write_text(_PHYLOGRAMS)
    (folder / BROKEN).write_text("1 1 0 0\nno tree\n")
    singles = [*sorted(clinic.iterdir())[:2], clinic / "subjects.csv", flat / "flat1.swc"]
    return [clinic, clinic, flat, *singles, folder / "apes.nwk", folder / BROKEN]


def every_kind_of_file(folder):
    """Those, and airways, plants, a mask, a grey image and a table that needs a question."""
    (airways := folder / "airways").mkdir()
    for seed in range(6):
        treeviewer.write(prune(airway(seed), beyond_generation=5), airways / f"airway{seed}.vtp")
    rows = (f"airway{seed},{'ab'[seed % 2]},{40 + 5 * seed}\n" for seed in range(6))
    (airways / "subjects.csv").write_text("id,group,age\n" + "".join(rows))
    (folder / "orchard.mtg").write_text(mtg("/P1/U1/E1<<E3+U2/E1<E2", "/P2/U1/E1<E2<U2/E1"))
    (folder / "unclear.csv").write_text(_UNCLEAR_TABLE)
    vessels = phantom(2, size=100)
    Image.fromarray(255 * vessels.mask.astype(np.uint8)).save(folder / "mask.png")
    Image.fromarray((200 - 80 * vessels.image).clip(0, 255).astype(np.uint8)).save(folder / "grey.png")
    others = [folder / name for name in ("orchard.mtg", "unclear.csv", "mask.png", "grey.png")]
    return [*plain_files(folder), airways, airways, airways / "airway0.vtp", *others]
