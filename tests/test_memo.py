import weakref

import pytest

from treeviewer.model.progress import Cancelled, unwatched
from treeviewer.runtime.memo import Memo


class Key:
    def cancel(self):
        raise Cancelled


def test_keys_go_with_their_results():
    memo, dropped, failed = Memo(), Key(), Key()
    assert memo(dropped, lambda: None, unwatched) is memo(dropped, dropped.cancel, unwatched)
    with pytest.raises(Cancelled):
        memo(failed, failed.cancel, unwatched)
    keys = [weakref.ref(dropped), weakref.ref(failed)]
    del dropped, failed
    assert [key() is None for key in keys] == [False, True]
    for other in range(100):
        memo(other, int, unwatched)
    assert keys[0]() is None
