"""Dtypes, symbolic sizes, dim orders and strides: frozen values that know no graph."""
