// The review page: which case is on screen. Its films and its form are replaced together, without a run of Streamlit.
export default function ({ parentElement, data, setTriggerValue }) {
  const room = parentElement.querySelector("#root");
  room.asking = data;
  room.onclick = ({ target }) => {
    if (target.matches("[data-worklist]")) setTriggerValue("click", { action: "worklist", value: "" });
  };
  room.close ??= enter(room); // a rerun must not wipe what is being typed
  return () => {
    room.close?.();
    room.close = null;
  };
}

function enter(room) {
  const { pathname } = location;
  const inAddress = () => new URLSearchParams(location.search).get("case");
  let panel, closeViewer, opening, hasLeft;

  function close() {
    opening?.abort();
    panel?.close();
    closeViewer?.();
    panel = closeViewer = null;
  }

  function show({ html, viewer, shown }, afterSaving) {
    close();
    room.className = shown ? "room" : "vacant";
    room.innerHTML = shown ? `<div></div><div class="panel" tabindex="-1">${html}</div>` : html;
    if (!shown) return;
    panel = connectPanel(room.lastChild, shown, open, afterSaving);
    closeViewer = showViewer(room.firstChild, viewer, room);
    room.scrollIntoView(); // on a phone, the films are far above the button that led here
  }

  function refuse(textContent) {
    show({ html: '<p class="notice problem verbatim" role="alert"></p>' });
    Object.assign(room.firstChild, { textContent });
  }

  function setAddress(code) {
    if (code === inAddress()) return;
    const address = code ? `${pathname}?${new URLSearchParams({ case: code })}` : pathname;
    history[inAddress() ? "pushState" : "replaceState"]({}, "", address);
  }

  async function open(wanted) {
    if (hasLeft) return; // a slow save has ended. A form that nobody sees would still take the keys
    opening?.abort();
    const { signal } = (opening = new AbortController());
    const isOutdated = () => signal.aborted || location.pathname !== pathname;
    const stay = () => {
      if (isOutdated()) return;
      panel.freeze(false);
      setAddress(panel.code);
    };
    panel?.freeze(true);
    if (panel && !(await panel.flushDraft())) return stay();
    const body = JSON.stringify({ ...room.asking, ...wanted });
    const response = await fetch("/reviews/open", { method: "POST", body, signal }).catch(() => null);
    const reply = await response?.text().catch(() => null);
    if (isOutdated()) return;
    if (reply && response.ok) {
      const screen = JSON.parse(reply);
      show(screen, Boolean(wanted.after));
      setAddress(screen.shown?.case ?? null);
    } else if (response?.status === 401) {
      location.reload(); // which leads to the login, and back
    } else if (panel && !(reply && response.status < 500)) {
      panel.say(`${wanted.after ? "Saved, but no" : "No"} other case could be opened. ${reply ?? UNREACHABLE}`, "suspect");
      stay();
    } else {
      refuse(reply ?? UNREACHABLE);
    }
  }

  const follow = () => location.pathname === pathname && open({ case: inAddress() });
  addEventListener("popstate", follow);
  follow();
  return () => {
    hasLeft = true;
    removeEventListener("popstate", follow);
    close();
  };
}
