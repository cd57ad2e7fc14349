"""Small sound files of every format, all synthetic. Each maker fills a folder and names one file."""

import gzip
import json
from dataclasses import replace
from functools import partial
from zipfile import ZipFile

import nibabel
import nrrd
import numpy as np
import SimpleITK as sitk
from PIL import Image
from pydicom import uid

import treeviewer
from tests.formats import test_polydata as polydata
from tests.formats import test_surfaces as surfaces
from tests.formats.centrelines import test_chaste as chaste
from tests.formats.centrelines import test_cmiss as cmiss
from tests.formats.centrelines import test_simvascular as simvascular
from tests.formats.centrelines.test_graphml import XYZ, graphml
from tests.formats.centrelines.test_markups import LEFT, RIGHT, STEM, curve
from tests.formats.centrelines.test_tubetk import nested
from tests.formats.images import test_dicom as dicom
from tests.formats.images.drawn import itk_image, tube
from tests.formats.plants.test_mtg import mtg
from tests.formats.plants.test_unit_tables import SHOOTS
from tests.formats.tables.test_trees import FORKS, NODES, workbook
from tests.fuzzing.old_workbook import old_workbook
from tests.study.studies import fork, varied_study
from tests.tracing.surfaces import pipe
from treeviewer.study.figures import Recipe, SavedFigure

_TUBES = [((1, 4, 10), (8, 4, 10)), ((8, 4, 10), (13, 4, 3)), ((8, 4, 10), (13, 4, 17))]
MASK = np.any([tube(*ends, 1.5, (16, 9, 21)) for ends in _TUBES], axis=0).astype(np.uint8)
TREE = fork(
    radii=np.repeat([1, 0.9, 0.7, 0.6, 0.5, 0.4], 2),
    attributes={"label": ["trunk", "trunk", "left", "right", "left", "left"], "flow": np.arange(6.0)},
)
NEWICK = "((a:1,'b c':2.5e-1)90:1[&rate=2,range={1,2}],(d:1,e:3)[&&NHX:S=x]:0.5,f:2):0;\n[&U] ((a,d),('b c',e),f);\n"
_TAXA = "#NEXUS\nBEGIN TAXA;\nDIMENSIONS ntax=4;\nTAXLABELS a b c 'd e';\nEND;\n"
NEXUS = (
    _TAXA
    + "BEGIN TREES;\nTRANSLATE 1 a, 2 b, 3 c, 4 'd e';\nTREE one = [&R] [&W 1/2] ((1:1,2:2):1,(3:1,4:1):2);\nEND;\n"
)
SPLITS = (
    _TAXA
    + "BEGIN SPLITS;\nDIMENSIONS ntax=4 nsplits=3;\nFORMAT weights=yes;\nMATRIX\n1.5 1 2,\n2 1 3,\n1 1,\n;\nEND;\n"
)
LOCATIONS = _TAXA + "BEGIN LOCATIONS;\nDIMENSIONS ntax=4;\nMATRIX\na 0 0,\nb 1 5,\nc 4 1.5,\n'd e' 6 7\n;\nEND;\n"
SUBJECTS = "id,group,sex,age,height (cm),count\n" + "".join(
    f"p{row},{'ab'[row % 2]},{'FM'[row // 3]},{30 + 7 * row},{160.5 + row},{1 + row}\n" for row in range(6)
)
_MANY_NODES = "id,parent,x,y,radius,label\n" + "".join(
    f"{row},{row // 2 or -1},{row % 7}.5,{row.bit_length()},{1 / row:.2f},{'odd' if row % 2 else 'even'}\n"
    for row in range(1, 44)
)
"""An .xls file stores a sheet of under 4 KB in another way."""


def texts(**contents):
    """Files by their endings. The first is the one to open."""

    def make(folder):
        for ending, content in contents.items():
            (folder / f"a.{ending}").write_bytes(content if isinstance(content, bytes) else content.encode())
        return folder / f"a.{next(iter(contents))}"

    return make


def written(ending, write):
    def make(folder):
        write(path := folder / f"a{ending}")
        return path

    return make


def _by_vtk(encoding, folder):
    (source := folder / "source.vtk").write_text(polydata.FULL)
    path = polydata.saved_by_vtk(polydata.opened_by_vtk(source), encoding, folder)
    source.unlink()
    return path


def _surface(name, folder):
    path = surfaces.saved_by_vtk(pipe((0, 0, 0), (1, 2, 9), 1, sides=4), folder, name)
    (folder / "first.stl").unlink()
    return path


def _project(folder):
    for name in "Paths", "Segmentations":
        (folder / name).mkdir()
    line = simvascular.AORTA[::5]
    (folder / "Paths/a.pth").write_text(simvascular.path(line, 1, simvascular.OLD))
    (folder / "Paths/b.pth").write_text(simvascular.path(simvascular.RENAL[::3], 2))
    (folder / "Segmentations/a.ctgr").write_text(simvascular.contours("a", 1, (line[1], 1), (line[3], 2)))
    return folder / "Paths"


def _spreadsheet(path):
    def cell(text):
        value = f'"float" office:value="{text}"' if text[-1].isdigit() else '"string"'
        return f"<table:table-cell office:value-type={value}><text:p>{text}</text:p></table:table-cell>"

    row = '<table:table-row table:number-rows-repeated="1">{}<table:table-cell table:number-columns-repeated="9"/>'
    rows = "".join(row.format("".join(map(cell, line.split(",")))) + "</table:table-row>" for line in NODES.split())
    with ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        table = f'<office:spreadsheet><table:table table:name="a">{rows}</table:table></office:spreadsheet>'
        archive.writestr("content.xml", f"<office:document-content>{table}</office:document-content>")


def _segments(path):
    header = {"space": "RAS", "space directions": np.vstack([[np.nan] * 3, np.eye(3)]), "encoding": "raw"}
    header |= {"space origin": [1, 2, 3], "kinds": ["list", "domain", "domain", "domain"]}
    for layer, name in enumerate(("airway", "wall")):
        header |= {f"Segment{layer}_Name": name, f"Segment{layer}_Layer": layer, f"Segment{layer}_LabelValue": 1}
    nrrd.write(str(path), np.stack([MASK, MASK[::-1]], -1).T, header)


def _dicom_segments(path):
    described = [dicom.item(SegmentNumber=1, SegmentLabel="airway")]
    fields = {"SOPClassUID": uid.SegmentationStorage, "Modality": "SEG", "SegmentationType": "BINARY"}
    dicom.frames(path, MASK > 0, range(len(MASK)), [1] * len(MASK), SegmentSequence=described, **fields)


def _picture(path, colour=255):
    Image.fromarray(np.multiply.outer(np.kron(MASK[:, 4], np.ones((3, 3))), colour).astype(np.uint8)).save(path)


def _stack(path):
    first, *others = map(Image.fromarray, 255 * MASK)
    described = "ImageJ=1.53\nimages=16\nslices=16\nunit=micron\nspacing=2.0\n"
    first.save(path, save_all=True, append_images=others, description=described, resolution=2)


def _study(path):
    study = varied_study()
    study = replace(study, entries=tuple(entry for entry in study.entries if entry.name not in ("eye", "bare")))
    treeviewer.save_study(study.with_figure(SavedFigure("pair", Recipe("strip", {"frames": 3}))), path)


_CURVES = [
    curve(STEM, [3, 3, 2], name="stem"),
    curve(LEFT, [1, 1], coordinateUnits=["mm", "UCUM"]),
    curve(RIGHT, [1, 1]),
]
_COURSES = {"pts": ["1 1 8 1 1 6", "4 0 5", None], "radii": ["[1, 2]", "1", None], "label": ["a", "b", None]}
_PLANT = ["/P1/U1++U3|||a|01/05/20|2,5|4", "*||||01/06/20|8", "^<U4<.<U6||||||7", "|/E2+U5", "|/E7+U6", "/P2/U1"]
_FIELD = cmiss.ipfiel("Element", {1: [2], 2: [1], 3: [1]})

TREES = {
    **{f"our {own}": written(own, partial(treeviewer.write, TREE)) for own in (".vtp", ".vtk", ".swc", ".csv")},
    **{f"vtk {encoding}": partial(_by_vtk, encoding) for encoding in polydata.ENCODINGS},
    "vtk by hand": texts(vtk=polydata.FULL),
    **{f"surface {name}": partial(_surface, name) for name in surfaces.WRITERS},
    "swc": texts(swc="# a fork\n1 1 0 0 1 3 -1\n2 3 0 10 1 2 1\n3 3 -5 15 2 1 2\n4 3 6 15 0 1 2\n5 3 6 19 0 1 4\n"),
    **{f"table {name}": texts(csv=text) for name, text in FORKS.items()},
    "table of shoots": texts(csv=SHOOTS),
    "table with tabs": texts(tsv=NODES.replace(",", "\t").replace("\t1\n", "\t1,5\n")),
    "table xlsx": written(".xlsx", partial(workbook, nodes=NODES)),
    "table xls": texts(xls=old_workbook(_MANY_NODES)),
    "table xls small": texts(xls=old_workbook(NODES)),
    "table ods": written(".ods", _spreadsheet),
    "markups": texts(**{"mrk.json": json.dumps({"markups": _CURVES}, indent=1)}),
    "simvascular": _project,
    "chaste": texts(node=chaste.NODES, edge=chaste.EDGES),
    "cmiss ip": texts(ipnode=cmiss.ipnode(2), ipelem=cmiss.ipelem(), ipfiel=_FIELD),
    "cmiss ex": texts(**{"exnode": cmiss.exnode(), "exelem": cmiss.exelem(), "radius.exelem": cmiss.exfield()}),
    "tubetk text": texts(tre=nested()),
    "tubetk binary": texts(tre=nested(binary=True)),
    "graphml": texts(graphml=graphml({**XYZ, "r": [4, 2, 1, 1]}, _COURSES, default="directed")),
    "mtg": texts(mtg=mtg(*_PLANT)),
    "newick": texts(nwk=NEWICK),
    "newick as tre": texts(tre=NEWICK),
    "newick as tree": texts(tree=NEWICK),
    "nexus": texts(nex=NEXUS),
    "nexus as con": texts(con=NEXUS),
    **{
        f"image {ending}": written(ending, lambda path: sitk.WriteImage(itk_image(MASK), path))
        for ending in (".nii", ".nii.gz", ".hdr", ".nrrd", ".nhdr", ".mha", ".mhd")
    },
    **{
        f"image {ending} packed": written(
            ending, lambda path: sitk.WriteImage(itk_image(MASK.astype("f4")), path, True)
        )
        for ending in (".nrrd", ".mha")
    },
    "image nifti 2": texts(gz=gzip.compress(nibabel.Nifti2Image(MASK.T, np.eye(4)).to_bytes(), mtime=0)),
    "image segments": written(".seg.nrrd", _segments),
    "dicom series": lambda folder: dicom.series(folder, MASK[3:11])[0],
    "dicom frames": written(".dcm", lambda path: dicom.frames(path, MASK, range(len(MASK)))),
    "dicom segments": written(".dcm", _dicom_segments),
    **{f"picture {ending}": written(ending, _picture) for ending in (".png", ".tif", ".jpg")},
    "picture in colour": written(".png", partial(_picture, colour=(255, 0, 0))),
    "picture stack": written(".tif", _stack),
}
STUDY = written(".treeviewer", _study)
