import subprocess
import sys

from treeviewer.ui.jobs import Jobs

TWO_THREADS_REACH_FOR_QT = """
import sys, threading
from PySide6 import QtCore, QtGui, QtWidgets
from treeviewer.ui.jobs import Jobs

def reach():
    for module in (QtCore, QtGui, QtWidgets):
        for name in dir(module):
            getattr(module, name)

Jobs(QtWidgets.QApplication([]))
sys.setswitchinterval(1e-5)
(job := threading.Thread(target=reach)).start()
reach()
job.join()
"""


def test_a_job_may_import_qt_classes_while_the_window_uses_them():
    """In a new process, where PySide has made none of them yet."""
    ended = subprocess.run([sys.executable, "-c", TWO_THREADS_REACH_FOR_QT], capture_output=True)
    assert ended.returncode == 0, ended.stderr


def test_no_job_starts_in_answer_to_the_shutting_down(qapp):
    jobs, ran = Jobs(qapp), []
    jobs.changed.connect(lambda: jobs.running or jobs.start("late", "", lambda job: iter(ran.append(job) or ()), print))
    jobs.shut_down()
    assert not (ran or jobs.running)
