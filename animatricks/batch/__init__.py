"""Many shots at once: jobs, a cache of what is done, workers, and a manifest. Only the workers import numpy."""

from animatricks.batch.jobs import BatchRequest
from animatricks.batch.manifest import FORMAT, MANIFEST
from animatricks.batch.running import run_batch

__all__ = ["FORMAT", "MANIFEST", "BatchRequest", "run_batch"]
