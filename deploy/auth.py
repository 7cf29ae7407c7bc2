"""The least authentication that will do: a bearer token for each user, from API_TOKENS="ann=...,bo=..."."""

import os
from hmac import compare_digest

from langgraph_sdk import Auth

auth = Auth()


@auth.authenticate
async def authenticate(headers: dict[str, str]) -> Auth.types.MinimalUserDict:
    given = headers.get("authorization", "").encode()
    for pair in os.environ["API_TOKENS"].split(","):
        user, _, token = pair.partition("=")
        if token and compare_digest(given, f"Bearer {token}".encode()):
            return {"identity": user}
    raise Auth.exceptions.HTTPException(401, "Send a valid token as 'Authorization: Bearer TOKEN'.")
