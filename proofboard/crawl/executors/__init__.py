"""Where a crawl's tasks run: in this process, in worker processes on this machine, or on a Dask cluster."""
