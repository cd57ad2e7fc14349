"""Scenes, annotations and movies, without Qt."""
