// The rating form. Answers go by plain requests, so the page moves on only once one is safely stored.
const DRAFT_DELAY_MS = 400;
const CASE_KEYS = { ArrowLeft: "p", ArrowRight: "n" };

export default function ({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector("#root");
  const shown = JSON.stringify(data.shown);
  // A rerun on the same case must not wipe what is being typed.
  if (root.shown !== shown || root.leaving) {
    root.listeners?.abort();
    Object.assign(root, { shown, leaving: false, className: "panel", innerHTML: data.html });
    root.listeners = new AbortController();
    connect(root, data.shown, (action, value) => {
      root.leaving = true;
      setTriggerValue("click", { action, value });
    });
  }
  return () => {
    root.listeners.abort();
    root.shown = null;
  };
}

function connect(root, shown, leave) {
  const form = root.querySelector("form");
  const status = form.querySelector("output");
  const scales = [...form.querySelectorAll(".scale")];
  let current, draftTimer, saving;
  let sent = Promise.resolve();

  const say = (text, tone = "") => Object.assign(status, { textContent: text, className: tone });
  const pointAt = (index) => {
    current = Math.max(0, Math.min(index, scales.length));
    scales.forEach((scale, position) => scale.classList.toggle("current", position === current));
  };
  const pointAtUnanswered = () => {
    const open = scales.findIndex((scale) => !scale.querySelector(":checked"));
    pointAt(open < 0 ? scales.length : open);
  };

  // One at a time, so that a slow draft cannot arrive after the answer.
  function send(kind) {
    clearTimeout(draftTimer);
    draftTimer = null;
    const fields = Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, value.toWellFormed()]));
    const request = { method: "POST", body: JSON.stringify({ shown, fields }), keepalive: kind === "draft" };
    sent = sent.then(async () => {
      const response = await fetch(`/reviews/${kind}`, request).catch(() => null);
      if (!response?.ok) say(`Not saved. ${response ? await response.text() : "The server cannot be reached."}`, "suspect");
      return response?.ok;
    });
    return sent;
  }
  const flushDraft = () => (draftTimer ? send("draft") : sent);

  form.oninput = ({ target }) => {
    say("Draft, not saved yet");
    clearTimeout(draftTimer);
    draftTimer = setTimeout(() => send("draft"), DRAFT_DELAY_MS);
    if (target.type === "radio") pointAt(scales.indexOf(target.closest(".scale")) + 1);
  };
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (saving) return;
    saving = true;
    if (await send("submit")) {
      say("Saved", "done");
      leave("saved", shown.case);
    } else {
      pointAtUnanswered();
    }
    saving = false;
  };
  for (const button of root.querySelectorAll("[data-case]")) {
    button.onclick = () => flushDraft().then(() => leave("open", button.dataset.case));
  }

  function onKey(event) {
    const target = event.composedPath()[0];
    const modified = event.ctrlKey || event.metaKey || event.altKey;
    const typing = target.matches("textarea, select");
    const key = CASE_KEYS[event.key] ?? event.key.toLowerCase();
    if (event.repeat || root.leaving) return;
    if (key === "escape") target.blur();
    else if (key === "enter" && (modified || !target.matches("textarea, select, button, a"))) form.requestSubmit();
    else if (typing || modified || (target.type === "radio" && event.key.startsWith("Arrow"))) return;
    else if (key === "arrowup" || key === "arrowdown") pointAt(current + (key === "arrowup" ? -1 : 1));
    else if (key === "c") form.querySelector("textarea").focus();
    else if (key === "n" || key === "p") root.querySelector(`[data-key=${key}]`).click();
    else if (/^\d$/.test(key)) rate(scales[current]?.querySelector(`[value="${key}"]`));
    else return;
    event.preventDefault();
  }
  function rate(choice) {
    if (!choice) return;
    choice.checked = true;
    choice.dispatchEvent(new Event("input", { bubbles: true }));
  }

  const { signal } = root.listeners;
  document.addEventListener("keydown", onKey, { signal });
  window.addEventListener("pagehide", flushDraft, { signal });
  signal.addEventListener("abort", flushDraft);
  // After a click with the mouse, the arrow keys should move between cases, not change the rating.
  form.onclick = (event) => event.detail && event.target.type === "radio" && event.target.blur();
  pointAtUnanswered();
}
