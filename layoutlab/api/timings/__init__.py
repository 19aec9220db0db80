"""What `measure` and `record` give: a `Timing`, in one class for each thing that it can be made from."""
