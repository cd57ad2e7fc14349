"""Parametric laws of some of a brood's counts given others, fitted by weighted maximum likelihood."""

from treeviewer.engine.branching.families.component import Component, fit_component

__all__ = ["Component", "fit_component"]
