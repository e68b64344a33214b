"""Simulated raters who use a study's links as their browsers would, and remember what was saved."""

import json
import re
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException
from random import Random
from threading import Event, Thread

from sqlalchemy import select

from core.studies.running import links
from core.workspace import Workspace
from db import Answer, Question, Study, Submission, Task

RETRY_SECONDS = 0.1
STEPS = ("consent", "background", "instructions", "feedback")


class RefusedError(Exception):
    pass


class Client:
    """One kept-alive connection to a server on this machine."""

    def __init__(self, port: int, cookie: str = "") -> None:
        self._connection, self._headers = HTTPConnection("127.0.0.1", port, timeout=60), {"Cookie": cookie}

    def request(self, path: str, body: object = None) -> bytes:
        sent = body and json.dumps(body)
        try:
            try:
                return self._once(path, sent)
            except (
                ConnectionResetError,
                BrokenPipeError,
            ):  # a browser too tries again on a connection gone idle
                self._connection.close()
                return self._once(path, sent)
        except OSError, HTTPException:
            self._connection.close()
            raise

    def _once(self, path: str, body: str | None) -> bytes:
        self._connection.request("POST" if body else "GET", path, body, self._headers)
        response = self._connection.getresponse()
        content = response.read()
        if response.status >= 300:
            raise RefusedError(f"{response.status} {content[:80].decode()}")
        return content


@dataclass
class Rater:
    client: Client
    link: str
    random: Random
    pause: tuple[float, float]
    saved: dict[str, dict[str, str]] = field(default_factory=dict)  # by ticket, once acknowledged
    in_doubt: dict[str, dict[str, str]] = field(default_factory=dict)  # sent, and not answered
    waits: list[tuple[float, float]] = field(default_factory=list)  # when, and how long
    faults: Counter[str] = field(default_factory=Counter)
    misplaced: int = 0  # reloads that showed neither the same item nor, after its answer, a new one

    def work(self, stop: Event) -> None:
        html, ticket = None, None
        while not stop.is_set():
            try:
                if html is None:
                    html = self.client.request(self.link).decode()
                    shown = _attribute("ticket", html)
                    has_jumped = (
                        ticket not in (None, shown, *STEPS) and ticket not in self.in_doubt | self.saved
                    )
                    self.misplaced += has_jumped or shown in self.saved
                if (ticket := _attribute("ticket", html)) == "done":
                    return
                html = self._answer(html, ticket, stop)
            except (OSError, HTTPException, RefusedError) as error:
                self.faults[str(error) if isinstance(error, RefusedError) else "no connection"] += 1
                html = None
                stop.wait(RETRY_SECONDS)

    def _answer(self, html: str, ticket: str, stop: Event) -> str:
        options: dict[str, list[str]] = {}
        for name, value in re.findall(r'type="radio" name="(\w+)" value="([^"]+)"', html):
            options.setdefault(name, []).append(value)
        fields = self.in_doubt.get(ticket) or {
            name: self.random.choice(each) for name, each in options.items()
        }
        fields |= dict.fromkeys(re.findall(r'name="(\w+)" value="\d*" inputmode', html), "30")
        form = {"ticket": ticket, "revision": int(_attribute("revision", html)), "fields": fields}
        if ticket in STEPS:
            return json.loads(self.client.request(f"{self.link}/submit", form))["html"]
        if stop.wait(self.random.uniform(*self.pause)):
            return html
        if self.pause[0]:  # someone who stops to think has had a draft saved
            self.client.request(f"{self.link}/draft", form)
        self.in_doubt[ticket], start = fields, time.perf_counter()
        following = json.loads(self.client.request(f"{self.link}/submit", form))["html"]
        self.waits.append((start, time.perf_counter() - start))
        self.saved[ticket] = self.in_doubt.pop(ticket)
        return following


def invite(
    workspace: Workspace, study: Study, ports: Sequence[int], count: int, pause: tuple[float, float]
) -> list[Rater]:
    """They take turns over the servers."""
    return [
        Rater(Client(ports[number % len(ports)]), links.personal_link(workspace, each), Random(number), pause)
        for number, each in enumerate(links.invite(workspace, study, count=count))
    ]


@contextmanager
def at_work(raters: Sequence[Rater], *, arriving_over: float = 0) -> Iterator[Event]:
    stop = Event()
    threads = [Thread(target=rater.work, args=(stop,)) for rater in raters]
    try:
        for thread in threads:
            thread.start()
            time.sleep(arriving_over / len(threads))
        yield stop
    finally:
        stop.set()
        for thread in filter(Thread.is_alive, threads):
            thread.join()


def reckoning(workspace: Workspace, raters: Sequence[Rater]) -> dict[str, int]:
    """What the raters were told, against what is stored."""
    query = (
        select(Task.ticket, Submission.id, Question.key, Answer.number)
        .join(Submission, Submission.task_id == Task.id)
        .join(Answer)
        .join(Question)
    )
    stored: dict[str, dict[int, dict[str, str]]] = {}
    with workspace.read() as session:
        for ticket, submission, key, number in session.execute(query):
            stored.setdefault(ticket, {}).setdefault(submission, {})[key] = str(number)
    saved = {ticket: fields for rater in raters for ticket, fields in rater.saved.items()}
    sent = saved.keys() | {ticket for rater in raters for ticket in rater.in_doubt}
    return {
        "lost or changed": sum(
            fields not in stored.get(ticket, {}).values() for ticket, fields in saved.items()
        ),
        "doubled": sum(len(stored.get(ticket, ())) > 1 for ticket in sent),
        "resumed elsewhere": sum(rater.misplaced for rater in raters),
    }


def answers(raters: Sequence[Rater]) -> int:
    return sum(len(rater.saved) for rater in raters)


def faults(raters: Sequence[Rater]) -> Counter[str]:
    return sum((rater.faults for rater in raters), Counter())


def wait_for_answers(raters: Sequence[Rater], more: int, seconds: float = 120) -> None:
    wanted, deadline = answers(raters) + more, time.monotonic() + seconds
    while answers(raters) < wanted:
        if time.monotonic() > deadline:
            raise TimeoutError(f"The raters are stuck: {faults(raters)}")
        time.sleep(0.005)


def _attribute(name: str, html: str) -> str:
    return re.search(f'data-{name}="([^"]*)"', html)[1]
