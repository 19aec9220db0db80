"""Using an explorer as its script does, without a browser."""


def answer(explorer, **request):
    """Sends a request as the script does, and polls for its reply."""
    replies = []
    explorer.send = lambda reply: reply["id"] == "asked" and "progress" not in reply and replies.append(reply)
    explorer._handle_custom_msg(request | {"id": "asked"}, [])
    while not replies:
        explorer._handle_custom_msg({"action": "poll"}, [])
    return replies[0]
