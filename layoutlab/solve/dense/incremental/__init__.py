"""Incremental solving: a plan with pins is derived from the plan without any, in a time that depends on the change.

The choices always start from that one plan, so that ties never depend on the order of edits. Layouts, copies and costs
follow from the choices alone, and so may start from any plan near by.
"""
