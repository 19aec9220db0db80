"""The release's version, which the package, the command line, the reports and the changelog share."""

VERSION = "0.2.0"
