"""What an explorer shows of one plan, and the edits that lead to another."""
