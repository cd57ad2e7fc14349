import tracemalloc

import gudhi
import nibabel
import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import Cancelled
from treeviewer.tracing.grey.cubical import diagrams, loops, merging, relief, sweep


def random_case(seed, longest=(30, 11)):
    """Rough or smooth, tied or not, in either order of memory, some with a floor and some with NaN."""
    random = np.random.default_rng(seed)
    image = random.random(random.integers(1, longest[seed % 2], 2 + seed % 2) + 2 * (seed % 5 > 0))
    if random.random() < 0.3:
        image = ndimage.gaussian_filter(image, 0.7)
    if random.random() < 0.5:
        image = np.floor((image - image.mean()) / (image.std() + 1e-9) * random.uniform(0.3, 2))
    floor = float(np.quantile(image, random.uniform(0, 0.7))) if random.random() < 0.3 else None
    if random.random() < 0.2:
        image[random.random(image.shape) < 0.2] = np.nan
    return image.astype(random.choice(["f4", "f8"]), order=random.choice(["C", "F"])), floor


def in_order(points):
    points = points[points[:, 0] > points[:, 1]]
    return points[np.lexsort(points.T)]


def gudhi_diagrams(image, floor=None):
    image = image.astype(float)
    end = np.nanmin(image) if floor is None else floor
    complex_ = gudhi.CubicalComplex(top_dimensional_cells=-np.fmax(image, end))
    complex_.compute_persistence(2)
    intervals = [complex_.persistence_intervals_in_dimension(own).reshape(-1, 2) for own in range(image.ndim)]
    return [in_order(np.maximum(-own, end)) for own in intervals]


def assert_as_gudhi(image, floor=None):
    found = diagrams(image, floor=floor)
    for diagram, expected in zip(found.values(), gudhi_diagrams(image, floor), strict=True):
        np.testing.assert_array_equal(in_order(diagram.points), expected)
        np.testing.assert_array_equal(at(image, diagram.birth_voxels), diagram.births)
        ending = ~diagram.endless
        np.testing.assert_array_equal(at(image, diagram.death_voxels[ending]), diagram.deaths[ending])
        assert (np.diff(diagram.persistences) <= 0).all()


def at(image, voxels):
    return image[tuple(voxels.T)]


def mask_of(shape, voxels):
    mask = np.zeros(shape, bool)
    mask[tuple(voxels.T)] = True
    return mask


def piece(mask, voxel, connectivity):
    labels, _ = ndimage.label(mask, ndimage.generate_binary_structure(mask.ndim, connectivity))
    return labels == labels[tuple(voxel)]


def assert_unbroken(path):
    assert (np.abs(np.diff(path, axis=0)).max(axis=1) == 1).all()


@pytest.mark.parametrize("first", range(0, 200, 50))
def test_diagrams_are_gudhis(first):
    for seed in range(first, first + 50):
        assert_as_gudhi(*random_case(seed))


def test_work_in_many_parts_gives_the_same(monkeypatch):
    monkeypatch.setattr(relief, "_SLAB", 64)
    monkeypatch.setattr(merging, "_CHUNK", 100)
    for seed in range(16):
        assert_as_gudhi(*random_case(seed, (70, 22)))


def test_a_larger_volume_and_its_progress():
    image, reports = np.random.default_rng(0).random((36, 36, 36)), []
    assert_as_gudhi(image)
    diagrams(image, progress=lambda done, total: reports.append(done / total))
    assert reports == sorted(reports)
    assert reports[-1] == 1


@pytest.mark.parametrize("dtype", ["?", "u1", "i1", ">i2", "u2", "i4", "u4", "i8", "u8", "f2", ">f4", "g"])
def test_any_type_of_number(dtype):
    image = np.random.default_rng(1).integers(0, 4, (6, 7, 16)).astype(dtype)[::-1, :, ::2]
    assert_as_gudhi(image)
    assert_as_gudhi(image, floor=0.5)


def test_levels_that_differ_in_their_last_bits():
    assert_as_gudhi(2**52 + np.random.default_rng(2).integers(0, 50, (8, 8, 8)))


@pytest.mark.parametrize("shape", [(1, 1), (1, 1, 1), (9, 1), (1, 9, 1), (9, 1, 8), (8, 9, 1), (2, 9, 9)])
def test_thin_and_constant_images(shape):
    assert_as_gudhi(np.random.default_rng(3).random(shape))
    components, *others = diagrams(np.full(shape, 7)).values()
    assert components.points.tolist() == [[7, 7]]
    assert len(components.where(0)) == np.prod(shape)
    assert not any(map(len, others))


@pytest.mark.parametrize("image", [np.full((4, 4, 4), np.nan), np.zeros((4, 4))])
def test_nothing_counts(image):
    for diagram in diagrams(image, floor=1).values():
        assert diagram.birth_voxels.shape == diagram.death_voxels.shape == (0, image.ndim)


def test_infinities_stand_at_the_ends_of_the_finite_range():
    components = diagrams([[np.inf, 1, 5, -np.inf, 3, 0]])[0]
    assert components.points.tolist() == [[5, 0], [5, 1], [3, 0]]
    assert components.endless.tolist() == [True, False, True]


def test_only_what_is_asked_for_is_computed(monkeypatch):
    monkeypatch.delattr(loops, "_flow")
    image = np.random.default_rng(4).random((6, 6, 6))
    assert list(diagrams(image, [2, 0])) == [0, 2]
    assert list(diagrams(image[0])) == [0, 1]


def test_components_show_their_voxels_and_the_way_to_their_parents():
    for seed in range(30):
        image, floor = random_case(seed)
        found, image = diagrams(image, [0], floor=floor)[0], image.astype(float)
        for feature, bridge in enumerate(found.bridges(range(len(found)))):
            birth, death, parent = found.birth_voxels[feature], found.deaths[feature], found.parents[feature]
            if found.persistences[feature]:
                assert (mask_of(image.shape, found.where(feature)) == piece(image > death, birth, image.ndim)).all()
            assert (parent < 0) == found.endless[feature]
            if parent >= 0:
                assert_unbroken(bridge)
                assert bridge[[0, -1]].tolist() == [birth.tolist(), found.birth_voxels[parent].tolist()]
                assert found.death_voxels[feature].tolist() in bridge.tolist()
                assert at(image, bridge).min() == death
                assert found.births[parent] >= found.births[feature]
                assert found.deaths[parent] <= death


def test_a_bridge_follows_the_ridge():
    y, x = np.indices((41, 60))
    crest = 20 + 10 * np.sin(x / 9)
    image = np.exp(-(((y - crest) / 4) ** 2)) * (1 + np.abs(x - 28) / 30)
    bridge = np.concatenate(diagrams(image)[0].bridges([1]))
    assert np.ptp(bridge[:, 1]) > 50
    assert np.abs(at(y - crest, bridge)).max() < 1.5


def test_holes_and_cavities_show_their_inside():
    for seed in range(30):
        image, floor = random_case(seed)
        found, image = diagrams(image, floor=floor)[image.ndim - 1], image.astype(float)
        for feature in range(min(len(found), 20)):
            expected = piece(~(image >= found.births[feature]), found.inner_voxels[feature], 1)
            assert (mask_of(image.shape, found.inside(feature)) == expected).all()


def test_every_loop_has_a_ring_that_closes_at_its_birth():
    for seed in range(40):
        image, floor = random_case(seed)
        found = diagrams(image, [1], floor=floor)[1]
        for feature in range(len(found)):
            ring = found.where(feature)
            assert len(np.unique(ring, axis=0)) == len(ring) >= 4
            assert_unbroken(np.concatenate([ring, ring[:1]]))
            assert ring[0].tolist() == found.birth_voxels[feature].tolist()
            assert at(image, ring).min() == found.births[feature]


def test_rings_are_the_loops_that_they_stand_for():
    """Lit alone, with all else dimmed to at most the birth, a true ring makes a loop that ends at the same death."""
    random = np.random.default_rng(0)
    # In a volume of pure noise, a few loops are sums of several rings, of which only one is shown.
    for image in (random.random((16, 16)), ndimage.gaussian_filter(random.random((13, 13, 13)), 1)):
        found = diagrams(image, [1])[1]
        for feature, (birth, death) in enumerate(found.points):
            lit = np.where(mask_of(image.shape, found.where(feature)), 2, np.minimum(image, birth))
            assert [2, death] in gudhi_diagrams(lit)[1].tolist()


@pytest.mark.parametrize("flat", [True, False])
def test_a_ring_goes_round_its_own_hole_and_not_a_smaller_one_beside_it(flat):
    image = np.zeros((9, 30))
    image[1:8, 1:29] = 9
    image[2:7, 2:5], image[2:7, 6:28], image[4, 5] = 0, 3, 7
    found = diagrams(image if flat else np.pad(image[None], ((2, 2), (0, 0), (0, 0))))[1]
    assert found.points.tolist() == [[9, 0], [7, 3]]
    ring = found.where(1)
    assert (ring[:, -1].min(), ring[:, -1].max(), len(ring)) == (5, 28, 54)


def test_a_crop_of_a_fundus_photograph(data):
    photograph = np.asarray(Image.open(data / "vessel/retina/retina-green.png"))
    assert_as_gudhi(255 - photograph[500:760, 100:400])


def test_a_crop_of_the_depths_in_an_airway_mask(data):
    scan = nibabel.load(data / "airway/masks/1_CT_HR_label_airways.nii.gz")
    middle = scan.shape[2] // 2
    mask = np.asarray(scan.dataobj[:, :, middle - 15 : middle + 15]) > 0
    x, y, _ = np.argwhere(mask)[mask.sum() // 2]
    crop = mask[x - 20 : x + 20, y - 20 : y + 20]
    assert_as_gudhi(ndimage.distance_transform_edt(crop) - ndimage.distance_transform_edt(~crop))


def test_a_floor_saves_the_memory_of_the_dark():
    image = np.zeros((400, 150, 150), np.uint8)
    image[:, 70:75, 70:75] = np.random.default_rng(5).integers(1, 255, (400, 5, 5))
    expected = diagrams(np.pad(image[:, 70:75, 70:75], 1), floor=1)
    tracemalloc.start()
    found = diagrams(image, floor=1)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < image.size
    for dimension in range(3):
        np.testing.assert_array_equal(found[dimension].points, expected[dimension].points)


def test_cancelling():
    def cancel_late(done, total):
        if done > total / 2:
            raise Cancelled

    with pytest.raises(Cancelled):
        diagrams(np.random.default_rng(6).random((9, 9, 9)), progress=cancel_late)


@pytest.mark.parametrize(
    ("image", "options", "words"),
    [
        (np.zeros(5), {}, "2D or 3D"),
        (np.zeros((0, 4)), {}, "2D or 3D"),
        (np.zeros((4, 4), complex), {}, "of numbers"),
        (np.broadcast_to(0, (1100, 1100, 1100)), {}, "too large"),
        (np.zeros((4, 4)), {"dimensions": [3]}, "dimensions"),
        (np.zeros((4, 4)), {"floor": np.nan}, "finite"),
    ],
)
def test_refusals(image, options, words):
    with pytest.raises(TreeviewerError, match=words):
        diagrams(image, **options)


def test_the_limit_is_on_the_voxels_that_count(monkeypatch):
    monkeypatch.setattr(sweep, "MOST_COUNTED_FOR_3D_LOOPS", 100)
    image = np.arange(216).reshape(6, 6, 6)
    with pytest.raises(TreeviewerError, match="higher floor"):
        diagrams(image)
    assert len(diagrams(image, floor=116)[0]) == len(diagrams(image, [0, 2])[0]) == 1
