import shutil
from pathlib import Path

import numpy as np
import pydicom
import pytest
import SimpleITK as sitk
from pydicom import Dataset, uid
from pydicom.fileset import FileSet
from pydicom.pixels import pack_bits

import treeviewer
from tests.formats.images.drawn import PLANTED, TREE, TURN, WALL, itk_placement, only_mask, opened, voxels_of
from treeviewer.formats.finding import find
from treeviewer.formats.images import dicom
from treeviewer.model.errors import FileError

ORIGIN, STEP = np.array([-31.5, 12.25, 400]), TURN[:, 2] * 1.25
PLACEMENT = np.vstack([np.c_[TURN * [0.5, 0.75, 1.25], ORIGIN], [0, 0, 0, 1]])
GEOMETRY = {"ImageOrientationPatient": TURN.T[:2].ravel().round(8).tolist(), "PixelSpacing": [0.75, 0.5]}
SAMPLES = Path(pydicom.__file__).parent / "data" / "test_files"


def item(**fields):
    dataset = Dataset()
    dataset.update(fields)
    return dataset


def save(path, pixels, syntax=uid.ExplicitVRLittleEndian, **fields):
    bits = 1 if pixels.dtype == bool else 8 * pixels.itemsize
    dataset = item(
        **dict.fromkeys(("PatientName", "PatientID", "SeriesDescription", "StudyID"), PLANTED),
        **{"StudyDate": "19990102", "StudyTime": "1200", "StudyInstanceUID": "1.2", "SeriesNumber": 1},
        **{"SOPClassUID": uid.CTImageStorage, "SOPInstanceUID": uid.generate_uid(), "SeriesInstanceUID": "1.2.3"},
        **{"Rows": pixels.shape[-2], "Columns": pixels.shape[-1], "Modality": "CT", "InstanceNumber": 1},
        **{"BitsAllocated": bits, "BitsStored": bits, "HighBit": bits - 1, "SamplesPerPixel": 1},
        **{"PixelRepresentation": 0, "PhotometricInterpretation": "MONOCHROME2"},
        PixelData=pack_bits(pixels.ravel()) if bits == 1 else pixels.tobytes(),
    )
    dataset.update(fields)
    dataset.ensure_file_meta()
    dataset.file_meta.TransferSyntaxUID = uid.ExplicitVRLittleEndian if syntax.is_compressed else syntax
    if syntax.is_compressed:
        dataset.compress(syntax)
    dataset.save_as(path, enforce_file_format=True)
    return path


def series(folder, voxels=TREE, step=STEP, prefix="IM", **fields):
    """The files in the order of their slices, which is not that of their names."""
    folder.mkdir(exist_ok=True)
    numbers = np.random.default_rng(0).permutation(len(voxels))
    places = [{"ImagePositionPatient": (ORIGIN + level * step).round(4).tolist()} for level in range(len(voxels))]
    return [
        save(folder / f"{prefix}{number}", pixels.astype("u2"), **(GEOMETRY | place | fields))
        for number, pixels, place in zip(numbers, voxels, places, strict=True)
    ]


def frames(path, pixels, levels, segments=None, **fields):
    groups = [
        item(PlanePositionSequence=[item(ImagePositionPatient=(ORIGIN + level * STEP).round(4).tolist())])
        for level in levels
    ]
    for group, segment in zip(groups, segments or (), strict=False):
        group.SegmentIdentificationSequence = [item(ReferencedSegmentNumber=segment)]
    shared = item(
        PlaneOrientationSequence=[item(ImageOrientationPatient=GEOMETRY["ImageOrientationPatient"])],
        PixelMeasuresSequence=[item(PixelSpacing=GEOMETRY["PixelSpacing"], SpacingBetweenSlices=1.25)],
    )
    fields |= {"SharedFunctionalGroupsSequence": [shared], "PerFrameFunctionalGroupsSequence": groups}
    return save(path, pixels, NumberOfFrames=len(groups), **fields)


def test_a_series_lies_where_itk_puts_it(tmp_path):
    files = series(tmp_path / "case", RescaleSlope=1, RescaleIntercept=-1024)
    image = sitk.ReadImage(sitk.ImageSeriesReader.GetGDCMSeriesFileNames(str(tmp_path / "case")))
    for path in (tmp_path / "case", files[5]):
        found, (part,) = opened(path)
        assert np.array_equal(voxels_of(part), sitk.GetArrayFromImage(image) > -1024) and found.frame.patient
        assert np.allclose(found.placement, itk_placement(image), atol=1e-3)
    tree = treeviewer.read(files[5])
    assert tree.name == "case" and PLANTED not in repr((tree.repairs, dict(tree.attributes), tree.frame))


def test_a_tilted_gantry_shears_the_grid(tmp_path):
    step = STEP + 0.4 * TURN[:, 1]
    series(tmp_path / "case", step=step, syntax=uid.RLELossless)
    found, (part,) = opened(tmp_path / "case")
    assert np.allclose(found.placement[:3, 2], step, atol=1e-4) and np.array_equal(voxels_of(part), TREE)


def test_each_series_of_a_folder_is_an_input(tmp_path):
    first, second = (
        series(tmp_path / "case", TREE[20:25]),
        series(tmp_path / "case", TREE[:4], prefix="X", SeriesInstanceUID="1.4"),
    )
    shutil.copy(SAMPLES / "rtplan.dcm", tmp_path / "case")
    found = [outcome for outcome in find([tmp_path / "case"]) if not isinstance(outcome, FileError)]
    assert [(own.name, set(own.files)) for own in found] == [
        ("case series 1", set(first)),
        ("case series 2", set(second)),
    ]
    assert [own.name for own in find([second[0]])] == ["case series 2"]
    assert dicom.recognises(first[0]) and not dicom.recognises(SAMPLES / "rtplan.dcm")


def test_slices_saved_with_a_series_each_are_one(tmp_path):
    (tmp_path / "case").mkdir()
    for level, pixels in enumerate(TREE[20:25]):
        fields = {"SeriesInstanceUID": f"1.{level}", "ImagePositionPatient": [0, 0, level]}
        save(tmp_path / "case" / f"{level}.dcm", pixels.astype("u1"), **fields)
    assert np.array_equal(only_mask(tmp_path / "case", (5, 40, 96)), TREE[20:25])


def test_a_dicomdir_stands_for_its_series(tmp_path):
    files = FileSet()
    for file in series(tmp_path / "case", TREE[20:25]):
        files.add(file)
    files.write(tmp_path / "disc")
    for path in (tmp_path / "disc", tmp_path / "disc" / "DICOMDIR"):
        assert np.array_equal(only_mask(path, (5, 40, 96)), TREE[20:25])


def test_missing_slices_are_named_unless_they_are_blank(tmp_path, cause):
    files = series(tmp_path / "case", TREE + 7)
    files[2].unlink()
    shutil.copy(files[9], tmp_path / "case" / "copy")
    (part,) = opened(tmp_path / "case")[1]
    assert np.array_equal(voxels_of(part), TREE) and "1 missing slice" in part.notes[0] and "copy" in part.notes[1]
    files[30].unlink()
    assert cause(tmp_path / "case") == f"it lacks 1 slice between {files[29].name} and {files[31].name}."


@pytest.mark.parametrize(("level", "fault"), [(8.5, "unevenly"), (6, "same place")])
def test_a_misplaced_slice_is_named(tmp_path, cause, level, fault):
    series(tmp_path / "case", TREE[20:28])
    place = (ORIGIN + level * STEP).round(4).tolist()
    save(tmp_path / "case" / "odd", TREE[28].astype("u2"), ImagePositionPatient=place, **GEOMETRY)
    sentence = cause(tmp_path / "case")
    assert fault in sentence and "odd" in sentence


@pytest.mark.parametrize("size", [140, 400, 700, 3000, -2])
def test_a_cut_slice_is_named(tmp_path, cause, size):
    last = series(tmp_path / "case", TREE[20:25])[-1]
    last.write_bytes(last.read_bytes()[:size])
    assert "cut short" in cause(tmp_path / "case")
    with pytest.raises(FileError) as caught:
        treeviewer.read(tmp_path / "case")
    assert caught.value.path == last and PLANTED not in str(caught.value)


@pytest.mark.parametrize("syntax", [uid.ImplicitVRLittleEndian, uid.DeflatedExplicitVRLittleEndian])
def test_an_enhanced_image(tmp_path, syntax):
    order = np.random.default_rng(0).permutation(len(TREE))
    found, (part,) = opened(frames(tmp_path / "a.dcm", TREE[order].astype("u1"), order, syntax=syntax))
    assert np.array_equal(voxels_of(part), TREE) and np.allclose(found.placement, PLACEMENT, atol=1e-3)


@pytest.mark.parametrize("kind", ["BINARY", "FRACTIONAL"])
@pytest.mark.parametrize("width", [96, 95])
def test_a_segmentation_object(tmp_path, kind, width):
    masks = np.stack([WALL, TREE])[:, :, 1:, :width]
    layers, levels = np.nonzero(masks.any(axis=(2, 3)))
    pixels = masks[layers, levels] if kind == "BINARY" else masks[layers, levels].astype("u1") * 200
    names = [item(SegmentNumber=number, SegmentLabel=f"{PLANTED} {number}") for number in (1, 2)]
    fields = {"Modality": "SEG", "SegmentationType": kind, "MaximumFractionalValue": 200, "SegmentSequence": names}
    path = frames(tmp_path / "a.dcm", pixels, levels, (layers + 1).tolist(), **fields)
    found, (part,) = opened(path)
    assert np.array_equal(voxels_of(part, found.shape), masks[1, levels.min() :]) and PLANTED not in repr(part.notes)
    assert np.allclose(found.placement @ [0, 0, 0, 1], PLACEMENT @ [0, 0, levels.min(), 1], atol=1e-3)
    assert np.array_equal(only_mask(path, found.shape, segment=f"{PLANTED} 1"), masks[0, levels.min() :])


def test_samples_that_are_no_masks(tmp_path, cause):
    causes = {
        "CT_small.dcm": "no mask",
        "MR_small_RLE.dcm": "no mask",
        "rtstruct.dcm": "DICOM",
        "reportsi.dcm": "no image",
    }
    causes |= {"SC_rgb_rle.dcm": "colour", "MR_truncated.dcm": "cut short"}
    for name, words in causes.items():
        (tmp_path / name).mkdir()
        assert words in cause(shutil.copy(SAMPLES / name, tmp_path / name))


def test_slices_with_no_positions_and_a_series_each_need_numbers(tmp_path, cause):
    def write(numbers):
        for level, (pixels, number) in enumerate(zip(TREE, numbers, strict=True)):
            save(tmp_path / f"{level}.img", pixels.astype("u1"), SeriesInstanceUID=f"1.{level}", InstanceNumber=number)

    write(range(len(TREE)))
    assert np.array_equal(only_mask(tmp_path), TREE)
    write([1] * len(TREE))
    assert "no positions, nor numbers" in cause(tmp_path)
