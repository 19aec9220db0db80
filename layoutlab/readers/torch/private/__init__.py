"""Running a user's model without changing it: a private copy of it, and private random generators."""

from layoutlab.readers.torch.private.changes import fingerprint
from layoutlab.readers.torch.private.copying import private_copy
from layoutlab.readers.torch.private.generators import private_generators, seeding_ignored
from layoutlab.readers.torch.private.regions import compilers_in, regions_in

__all__ = ["compilers_in", "fingerprint", "private_copy", "private_generators", "regions_in", "seeding_ignored"]
