"""The records of the ATen ops, by subject. Each op is named in exactly one."""
