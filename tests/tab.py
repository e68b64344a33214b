"""A browser tab without the browser: Streamlit's own messages, on the real server's websocket."""

import json
import re
from contextlib import contextmanager
from dataclasses import dataclass
from uuid import uuid4

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect


@dataclass(frozen=True)
class Control:
    kind: str
    id: str
    fragment: str = ""


class Tab:
    """Streamlit's widgets go by their label up to any comma, and a template by its key."""

    def __init__(self, server, socket, cookie, address):
        self._server, self._socket, self._cookie = server, socket, cookie
        self._page, _, self._query = address.partition("?")
        self._page_hash = ""
        self.controls, self.presses, self.html = {}, set(), ""
        self._run(BackMsg())

    def use(self, control, value=None):
        message = BackMsg()
        message.rerun_script.fragment_id = control.fragment
        state = message.rerun_script.widget_states.widgets.add(id=control.id)
        match control.kind:
            case "button":
                state.trigger_value = True
            case "button_group" | "multiselect":
                state.string_array_value.data.append(value)
            case "file_uploader":
                state.file_uploader_state_value.uploaded_file_info.add(
                    file_id=self._upload(value), name="t.csv"
                )
            case "bidi_component":
                state.id = f"$$STREAMLIT_INTERNAL_KEY_{control.id}__events"
                action, _, value = value.partition(" ")
                click = {"action": action, "value": value}
                state.json_trigger_value = json.dumps([{"event": "click", "value": click}])
            case _:
                state.string_value = value
        self._run(message)

    def _run(self, message):
        message.rerun_script.page_name, message.rerun_script.query_string = self._page, self._query
        message.rerun_script.page_script_hash = self._page_hash
        self._socket.send(message.SerializeToString())
        self.html = ""
        if not message.rerun_script.fragment_id:
            self.controls = {}
        while True:
            answer = ForwardMsg.FromString(self._socket.recv(timeout=60))
            if answer.new_session.HasField("initialize"):
                self._session = answer.new_session.initialize.session_id
            if answer.HasField("navigation"):
                self._page_hash = answer.navigation.page_script_hash
                names = {
                    each.page_script_hash: each.page_name.lower() for each in answer.navigation.app_pages
                }
                self.page, self.pages = names[self._page_hash], set(names.values())
            if answer.delta.HasField("new_element"):
                self._note(answer.delta.new_element, answer.delta.fragment_id)
            if (
                answer.HasField("script_finished")
                and answer.script_finished != answer.FINISHED_EARLY_FOR_RERUN
            ):
                return

    def _note(self, element, fragment):
        kind = element.WhichOneof("type")
        assert kind != "exception", f"see {self._server.log}"
        shown = getattr(element, kind)
        if kind == "bidi_component":
            name, html = shown.id.rpartition("-")[2], json.loads(shown.json).get("html", "")
            self.html += html
            self.presses |= {f"{name} {action}" for action in re.findall(r'data-action="(\w+)"', html)}
        elif not (name := hasattr(shown, "id") and getattr(shown, "label", "")):
            return
        if kind == "button":
            if shown.disabled:
                return
            self.presses.add(name)
        self.controls[name.partition(",")[0]] = Control(kind, shown.id, fragment)

    def _upload(self, text):
        file_id = str(uuid4())
        with requests.Session() as browser:
            browser.trust_env = False
            browser.cookies.set(*self._cookie.split("=", 1))
            browser.get(f"{self._server.url}/_stcore/health")
            browser.put(
                f"{self._server.url}/_stcore/upload_file/{self._session}/{file_id}",
                files={"file": ("t.csv", text)},
                headers={"X-Xsrftoken": browser.cookies.get("_streamlit_xsrf", "")},
            )
        return file_id


@contextmanager
def tab(server, cookie, address):
    url = f"ws://localhost:{server.port}/_stcore/stream"
    with connect(url, additional_headers={"Cookie": cookie}, max_size=None, proxy=None) as socket:
        yield Tab(server, socket, cookie, address)
