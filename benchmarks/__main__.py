"""Run the named benchmarks, or all of them, each in a process of its own."""

import subprocess
import sys

TOPICS = {
    "pairs": "features distance large playback startup lessons exports",
    "files": "masks cubical segmenting grey_window checking quality plants newick",
    "cohorts": "alignment inlet noise depth maps plots means variation calibration cluster",
    "large cohorts": "screening screening_window screening_accuracy",
    "persistence": "barcodes diagram_distances loops brushing persistence_groups",
    "branching": "branching branching_graphs families branching_checks zones",
    "anatomy": "pose naming own_atlas findings measures follow_up reference report",
    "other spaces": "edit_distance bhv splits modes networks patterns",
    "the window": "walk",
}

for name in sys.argv[1:] or " ".join(TOPICS.values()).split():
    print(f"\n== {name}", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
