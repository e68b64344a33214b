from starlette.exceptions import HTTPException
from starlette.requests import Request

MAX_BODY_BYTES = 200_000


async def small_body(request: Request) -> bytes:
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise HTTPException(413, "That is too much to send at once.")
    return body
