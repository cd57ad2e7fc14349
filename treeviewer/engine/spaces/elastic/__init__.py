"""Elastic QED: runs of branches are matched as one curve, and weigh by their calibre."""
