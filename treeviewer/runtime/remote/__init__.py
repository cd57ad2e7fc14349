"""Running tasks on a Dask cluster. Nothing here is loaded unless one is asked for."""
