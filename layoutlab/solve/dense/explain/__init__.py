"""Why a plan is as it is, in sentences."""
