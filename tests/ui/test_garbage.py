import gc
import threading
import weakref

from PySide6.QtWidgets import QWidget

from treeviewer.ui import garbage


def forgotten_widget(threads):
    """In a cycle. The thread that destroys it is added to `threads`."""
    widget = QWidget()
    widget.itself = widget
    weakref.finalize(widget, lambda: threads.append(threading.current_thread()))
    return widget


def allocate():
    return [[] for _ in range(200_000)]


def test_a_forgotten_widget_is_destroyed_in_the_gui_thread_however_much_a_job_allocates(qtbot):
    threads, made = [], []
    forgotten_widget(threads)
    job = threading.Thread(target=lambda: made.append(allocate()))
    job.start()
    job.join()
    assert not threads
    qtbot.waitUntil(lambda: bool(threads))
    assert threads == [threading.main_thread()]


def test_old_garbage_goes_too_but_is_not_searched_for_every_time(qtbot, monkeypatch):
    def work():
        kept.append(allocate())
        qtbot.waitUntil(lambda: gc.get_count()[0] < 100_000)

    clock, threads, kept = [0.0], [], []
    monkeypatch.setattr(garbage.time, "process_time", lambda: clock[0])
    widget = forgotten_widget(threads)
    work()
    del widget
    work()
    assert not threads
    clock[0] = 1e6
    work()
    assert threads
