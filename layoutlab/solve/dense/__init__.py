"""Targets whose kernels state the orders that they take: the problem, the strategies, the judging, the reasons."""
