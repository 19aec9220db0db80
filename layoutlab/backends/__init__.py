"""The code behind each built-in target. One that needs none is a TOML file."""
