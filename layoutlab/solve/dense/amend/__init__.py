"""A plan with pins, worked out from the plan without any, in a time that depends on what the pins change.

The choices always start from that one plan, so that ties never depend on the order of edits. Layouts, copies and costs
follow from the choices alone, and so may start from any plan near by.
"""
