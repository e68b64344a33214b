import asyncio
from concurrent.futures import ThreadPoolExecutor
from threading import Event

from starlette.requests import Request
from starlette.responses import Response

from web import routing


def test_a_request_that_waits_too_long_is_refused_unrun_and_one_that_has_begun_is_answered(monkeypatch):
    monkeypatch.setattr(routing, "QUEUE_SECONDS", 0)
    begun, unlocked, stored = Event(), Event(), []

    def store(request):
        begun.set()
        unlocked.wait()
        stored.append(request.state.body)
        return Response(status_code=204)

    class OnceBegun(ThreadPoolExecutor):
        def submit(self, *arguments):
            work = super().submit(*arguments)
            begun.wait()
            return work

    async def post(route, body):
        async def receive():
            return {"type": "http.request", "body": body}

        return (await route.endpoint(Request({"type": "http"}, receive))).status_code

    async def crowd(route):
        first, *queued = (asyncio.create_task(post(route, b"%d" % number)) for number in range(300))
        try:
            refusals = await asyncio.gather(*queued)
        finally:
            unlocked.set()
        return await first, refusals

    with OnceBegun(1) as thread:
        assert asyncio.run(crowd(routing.guarded("/", store, None, "POST", threads=thread))) == (
            204,
            [503] * 299,
        )
    assert stored == [b"0"]
