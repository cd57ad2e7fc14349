"""NIfTI, NRRD and MetaImage: voxels, geometry and damage."""

import gzip
import struct
import tracemalloc

import nibabel
import nrrd
import numpy as np
import pytest
import SimpleITK as sitk

import treeviewer
from tests.formats.images.drawn import (
    PLANTED,
    TREE,
    TURN,
    itk_image,
    itk_placement,
    nifti,
    only_mask,
    opened,
    voxels_of,
)
from treeviewer.formats.images import layers, metaimage, packing
from treeviewer.formats.images import nifti as nifti_format
from treeviewer.formats.images import nrrd as nrrd_format
from treeviewer.formats.reading import Reading
from treeviewer.model.frame import Frame
from treeviewer.model.progress import Cancelled
from treeviewer.model.sources import Mask

ENDINGS = [".nii", ".nii.gz", ".nrrd", ".nhdr", ".mha", ".mhd"]
MASK = TREE.astype(np.uint8)
RAS = np.diag([-1.0, -1, 1, 1])


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("compressed", [False, True])
@pytest.mark.parametrize("dtype", ["u1", "i2", "u4", "i8", "f4", "f8"])
def test_voxels_lie_where_itk_put_them(tmp_path, monkeypatch, ending, compressed, dtype):
    monkeypatch.setattr(packing, "_SLAB_BYTES", 50_001)
    image = itk_image(TREE.astype(dtype), TURN * [1, -1, 1])
    sitk.WriteImage(image, tmp_path / f"mask{ending}", compressed)
    found, (part,) = opened(tmp_path / f"mask{ending}")
    assert np.array_equal(part.mask.runs, Mask.of(TREE, np.eye(4)).runs)
    assert np.allclose(part.mask.placement, itk_placement(image), atol=1e-5)
    assert found.frame == Frame(unit_assumed=False, patient=True) and part.notes == () and part.name == ""


def test_real_masks_lie_where_itk_puts_them(data, tmp_path):
    paths = sorted(path for name in ("masks", "retest", "slicer") for path in (data / "airway" / name).glob("*.gz"))
    assert len(paths) == 19
    for number, path in enumerate(paths):
        found, (part,) = opened(path)
        reader = sitk.ImageFileReader()
        reader.SetFileName(str(tmp_path / f"{number}.nii.gz"))
        (tmp_path / f"{number}.nii.gz").write_bytes(path.read_bytes())
        reader.ReadImageInformation()
        assert np.allclose(found.placement, itk_placement(reader), atol=1e-4) and found.frame.patient
        if path.name.startswith(("github", "airway")):
            inside = sitk.GetArrayFromImage(reader.Execute()) > 0
            assert np.array_equal(voxels_of(part, inside.shape), inside)


@pytest.mark.parametrize("ending", [".nii.gz", ".nrrd", ".mha"])
def test_a_2d_image_gives_a_flat_tree(tmp_path, ending):
    image = sitk.GetImageFromArray(MASK[:, 20])
    image.SetSpacing((0.5, 0.8))
    image.SetOrigin((3, 4))
    sitk.WriteImage(image, tmp_path / f"flat{ending}")
    (part,) = opened(tmp_path / f"flat{ending}")[1]
    assert np.array_equal(voxels_of(part, (1, 72, 96))[0], TREE[:, 20])
    assert np.allclose(part.mask.placement @ [2, 10, 0, 1], [4, 12, 0, 1])
    assert treeviewer.read(tmp_path / f"flat{ending}").is_flat


@pytest.mark.parametrize("codes", [(1, 1), (1, 2), (2, 1), (0, 2), (1, 0), (0, 0)])
def test_sform_and_qform_are_chosen_as_itk_does(tmp_path, codes):
    image = nibabel.Nifti1Image(MASK.T, None)
    image.set_qform(nibabel.affines.from_matvec(TURN * 2, [1, 2, 3]), codes[0])
    image.set_sform(nibabel.affines.from_matvec(TURN.T * 2, [4, 5, 6]), codes[1])
    nibabel.save(image, tmp_path / "a.nii")
    found, _ = opened(tmp_path / "a.nii")
    assert np.allclose(found.placement, itk_placement(sitk.ReadImage(tmp_path / "a.nii")), atol=1e-5)
    assert found.frame == Frame(unit_assumed=True, patient=any(codes))
    assert any("differ" in note for note in found.notes) == all(codes)


@pytest.mark.parametrize(("unit", "millimetres"), [("meter", 1000), ("mm", 1), ("micron", 0.001)])
@pytest.mark.parametrize("kind", [nibabel.Nifti1Image, nibabel.Nifti2Image])
def test_a_sheared_big_endian_nifti_in_any_unit(tmp_path, unit, millimetres, kind):
    affine = np.array([[1, 0, 0.3, 5], [0, 2, 0.4, 6], [0, 0, 3, 7], [0, 0, 0, 1]])
    image = kind(TREE.T[..., None, None].astype(">i2"), affine, kind.header_class(endianness=">"), dtype=">i2")
    image.set_qform(affine, 1)
    image.header.set_xyzt_units(unit, "sec")
    image.header.extensions.append(nibabel.nifti1.Nifti1Extension(6, b"a comment"))
    (tmp_path / "a.gz").write_bytes(gzip.compress(image.to_bytes(), 1))
    found, (part,) = opened(tmp_path / "a.gz")
    assert np.allclose(found.placement[:3], (RAS @ affine)[:3] * millimetres) and not found.frame.unit_assumed
    assert np.array_equal(voxels_of(part), TREE)


def test_nifti_values_are_scaled(tmp_path):
    content = bytearray(nifti(tmp_path / "a.nii", MASK * 3 + 2).read_bytes())
    struct.pack_into("<ff", content, 112, 2, -4)
    (tmp_path / "a.nii").write_bytes(content)
    assert np.array_equal(only_mask(tmp_path / "a.nii", segment="6"), TREE)


def test_only_nifti_is_recognised_among_gzipped_files(tmp_path):
    (tmp_path / "notes.gz").write_bytes(gzip.compress(bytes(1000)))
    assert not nifti_format.recognises(tmp_path / "notes.gz")
    assert nifti_format.recognises(nifti(tmp_path / "a.nii.gz", MASK))


@pytest.mark.parametrize("space", ["RAS", "left-anterior-superior", "left-posterior-superior"])
@pytest.mark.parametrize("encoding", ["raw", "gzip", "bzip2"])
def test_nrrd_spaces(tmp_path, space, encoding):
    header = {"space": space, "space directions": TURN.T * 2, "space origin": [1, 2, 3], "encoding": encoding}
    nrrd.write(str(tmp_path / "a.nrrd"), TREE.T.astype(">u2"), header)
    found, (part,) = opened(tmp_path / "a.nrrd")
    signs = np.array([[-1 if space == "RAS" else 1], [1 if "posterior" in space else -1], [1]])
    assert np.allclose(found.placement[:3], signs * np.c_[TURN * 2, [1, 2, 3]]) and found.frame.patient
    assert np.array_equal(voxels_of(part), TREE)


def test_a_typed_nrrd_header_with_no_space(saved):
    saved(b"a title\nxyz" + MASK.tobytes(), "my mask.raw")
    lines = ["NRRD0001", "# by hand", "Type: Unsigned Char", "dimension: 4", "sizes: 96 40 72 1", "encoding: RAW"]
    lines += ["spacings: 5 5 20 nan", 'units: "µm" "µm" "µm" ""', "lineskip: 1", "byte skip: 3"]
    found, (part,) = opened(saved("\r\n".join([*lines, "data file: ./my mask.raw"]), "a.nhdr"))
    assert np.allclose(part.mask.spacing, [0.005, 0.005, 0.02]) and found.frame == Frame(unit_assumed=False)
    assert np.array_equal(voxels_of(part), TREE)


@pytest.mark.parametrize("data", ["s%02d.raw 0 71 1", "LIST\n" + "".join(f"s{n:02}.raw\n" for n in range(72))])
def test_a_data_file_for_each_slice(saved, data):
    files = [saved(b"junk" + level.tobytes(), f"s{number:02}.raw") for number, level in enumerate(MASK)]
    nhdr = f"NRRD0004\ntype: uchar\ndimension: 3\nsizes: 96 40 72\nencoding: raw\nbyte skip: -1\ndata file: {data}"
    mhd = f"NDims = 3\nDimSize = 96 40 72\nHeaderSize = -1\nElementType = MET_UCHAR\nElementDataFile = {data}"
    for codec, path in ((nrrd_format, saved(nhdr, "a.nhdr")), (metaimage, saved(mhd, "a.mhd"))):
        assert np.array_equal(only_mask(path), TREE) and opened(path)[0].frame == Frame()
        assert codec.gather([path]) == [("a", (path, *files))]


@pytest.mark.parametrize("ending", [".nhdr", ".mhd"])
def test_a_missing_data_file_is_named(tmp_path, cause, ending):
    sitk.WriteImage(itk_image(MASK), tmp_path / f"a{ending}")
    (tmp_path / "a.raw").unlink()
    assert cause(tmp_path / f"a{ending}") == "its data file 'a.raw' is missing."


@pytest.mark.parametrize("ending", [".nii", ".nii.gz", ".nrrd", ".mha"])
@pytest.mark.parametrize("compressed", [False, True])
def test_a_cut_file_is_refused(tmp_path, saved, cause, ending, compressed):
    sitk.WriteImage(itk_image(MASK), tmp_path / f"a{ending}", compressed)
    content = (tmp_path / f"a{ending}").read_bytes()
    for size in (len(content) - 1, len(content) - 200, len(content) // 2):
        assert "cut short" in cause(saved(content[:size], f"cut{ending}"))
    for size in (1, 20, 100, 200):
        cause(saved(content[:size], f"cut{ending}"))


@pytest.mark.parametrize("ending", [".nii.gz", ".nrrd", ".mha"])
def test_damage_to_compressed_voxels_is_noticed(tmp_path, saved, cause, ending):
    sitk.WriteImage(itk_image(MASK), tmp_path / f"a{ending}", True)
    for place in (-300, -100, -3):
        content = bytearray((tmp_path / f"a{ending}").read_bytes())
        content[place] ^= 0x55
        assert any(word in cause(saved(bytes(content), f"b{ending}")) for word in ("damaged", "header says"))


def test_a_wrong_voxel_type_is_refused(saved, cause):
    header = b"NDims = 3\nDimSize = 96 40 72\nElementType = MET_UCHAR\nElementDataFile = LOCAL\n"
    assert "more voxels than its header says" in cause(saved(header + TREE.astype("i2").tobytes(), "a.mha"))


def test_limits(tmp_path, saved, cause, monkeypatch):
    path = nifti(tmp_path / "a.nii", MASK)
    content = bytearray(path.read_bytes())
    struct.pack_into("<3h", content, 42, 30_000, 30_000, 30_000)
    assert "voxels, and the limit is 4,000,000,000" in cause(saved(gzip.compress(content), "bomb.nii.gz"))
    monkeypatch.setattr("treeviewer.tracing.masks.trace.MAX_VOXELS", 100)
    assert f"{TREE.sum():,} voxels" in cause(path)
    monkeypatch.setattr(layers, "MAX_CHANGES", 100)
    assert "changes more than 100 times" in cause(path)


def test_an_image_is_never_whole_in_memory_and_can_be_cancelled(tmp_path):
    voxels = np.zeros((72, 400, 400))
    voxels[:, :40, :96] = TREE
    path = nifti(tmp_path / "a.nii.gz", voxels)
    tracemalloc.start()
    (part,) = opened(path)[1]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert part.mask.voxel_count == TREE.sum() and peak < voxels.nbytes / 8

    def cancel(done, total):
        if done > total / 2:
            raise Cancelled

    with pytest.raises(Cancelled):
        nifti_format.volume(Reading((path,), progress=cancel))


@pytest.mark.parametrize("ending", [".nii.gz", ".nrrd", ".mha"])
def test_a_mask_gives_its_tree_and_none_of_its_header(tmp_path, ending):
    image = itk_image(MASK, np.eye(3))
    for field in ("descrip", "aux_file", "ITK_FileNotes", "PatientName", "Comment"):
        image.SetMetaData(field, PLANTED)
    sitk.WriteImage(image, tmp_path / f"case{ending}")
    tree = treeviewer.read(tmp_path / f"case{ending}")
    assert (tree.name, len(tree)) == ("case", 7) and tree.frame.patient
    assert np.linalg.norm(tree.root - image.TransformIndexToPhysicalPoint((48, 20, 66))) < 6
    assert PLANTED not in repr((tree.repairs, dict(tree.attributes), tree.frame))


@pytest.mark.parametrize("ending", [".hdr", ".img.gz"])
def test_either_half_of_a_pair_lies_where_itk_puts_it(tmp_path, cause, ending):
    sitk.WriteImage(itk_image(MASK), tmp_path / f"a{ending}")
    header, voxels = sorted(tmp_path.iterdir())
    for path in (header, voxels, tmp_path):
        found, (part,) = opened(path)
        assert np.allclose(found.placement, itk_placement(itk_image(MASK)), atol=1e-4) and found.frame.patient
        assert np.array_equal(voxels_of(part), TREE)
    voxels.unlink()
    assert "the other is missing" in cause(header)


def test_analyze_has_a_spacing_and_no_orientation(tmp_path):
    image = nibabel.Spm99AnalyzeImage(MASK.T, np.diag([0.5, 0.75, 2, 1]))
    image.header["origin"] = [48, 20, 36, 0, 0]  # where NIfTI has its sform's code
    nibabel.save(image, tmp_path / "a.img")
    found, (part,) = opened(tmp_path / "a.img")
    assert np.array_equal(found.placement, np.diag([0.5, 0.75, 2, 1])) and found.frame == Frame()
    assert np.array_equal(voxels_of(part), TREE)
