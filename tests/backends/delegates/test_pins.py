import pytest
import torch

import layoutlab as ll


@pytest.mark.parametrize("target", ["xnnpack", "qnn"])
def test_a_pin_adds_its_copies_to_the_total_where_no_portable_kernel_copies(target):
    model = torch.nn.Sequential(torch.nn.Conv2d(4, 4, 1), torch.nn.ReLU(), torch.nn.Conv2d(4, 4, 1)).eval()
    plan = ll.assign(ll.load(model, args=(torch.rand(1, 4, 8, 8),)), target, "optimal")
    pinned = plan.pin("relu", "NCHW")
    assert pinned.copy_bytes == pinned.copies["bytes"].sum() == plan.copy_bytes + 2 * 1024
