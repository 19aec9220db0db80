"""The engine for targets whose kernels state the orders that they take."""
