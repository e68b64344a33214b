// The rating form. Answers go by plain requests, so the page moves on only once one is safely stored.
const DRAFT_DELAY_MS = 400;
const SETTLING_MS = 500; // a save this soon after the last, on an untouched form, was meant for that one
const CASE_KEYS = { ArrowLeft: "p", ArrowRight: "n" };
const UNREACHABLE = "The server cannot be reached.";

function connectPanel(root, shown, open, afterSaving) {
  const form = root.querySelector("form");
  const status = form.querySelector("output");
  const scales = [...form.querySelectorAll(".scale")];
  let current, draftTimer, unsent, saving, leaving, byPointer;
  let sent = Promise.resolve(true);
  let settledAt = afterSaving ? Date.now() + SETTLING_MS : 0;

  const say = (text, tone = "") => Object.assign(status, { textContent: text, className: tone });
  const showWaiting = () => (form.querySelector(".primary").ariaDisabled = Boolean(saving || leaving));
  const freeze = (frozen) => {
    leaving = frozen;
    showWaiting();
  };
  const pointAt = (index) => {
    current = Math.max(0, Math.min(index, scales.length));
    scales.forEach((scale, position) => scale.classList.toggle("current", position === current));
  };
  const pointAtUnanswered = () => {
    const open = scales.findIndex((scale) => !scale.querySelector(":checked"));
    pointAt(open < 0 ? scales.length : open);
  };

  const readFields = () =>
    Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, value.toWellFormed()]));

  // One at a time, so that a slow draft cannot arrive after the answer.
  function send(kind, fields = readFields()) {
    clearTimeout(draftTimer);
    unsent = false;
    const request = { method: "POST", body: JSON.stringify({ shown, fields }), keepalive: kind === "draft" };
    sent = sent.then(async () => {
      const response = await fetch(`/reviews/${kind}`, request).catch(() => null);
      form.querySelector("a").hidden = response?.status !== 401;
      if (response?.ok) return true;
      say(`Not saved. ${(await response?.text().catch(() => null)) ?? UNREACHABLE}`, "suspect");
      unsent = true;
      return kind === "draft" && response?.status === 403; // a case that is now hidden must not hold the page
    });
    return sent;
  }
  const flushDraft = () => (unsent ? send("draft") : sent);

  root.oninput = ({ target }) => {
    say("Draft, not saved yet");
    [unsent, settledAt] = [true, 0];
    clearTimeout(draftTimer);
    draftTimer = setTimeout(flushDraft, DRAFT_DELAY_MS);
    if (target.type === "radio") pointAt(scales.indexOf(target.closest(".scale")) + 1);
    // Left in focus, a control that was set by mouse would take the shortcut keys as a new choice.
    if (byPointer && target.matches("input, select")) target.blur();
  };
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (saving || leaving || Date.now() < settledAt) return;
    saving = true;
    showWaiting();
    if (await send("submit")) {
      say("Saved", "done");
      open({ after: shown.case });
    } else {
      pointAtUnanswered();
    }
    saving = false;
    showWaiting();
  };
  for (const button of root.querySelectorAll("[data-case]")) {
    button.onclick = () => open({ case: button.dataset.case });
  }
  root.querySelector("[data-key=g]")?.addEventListener("click", ({ target }) => {
    const [editor, report] = target.closest("section").querySelectorAll("textarea, p");
    [editor.hidden, report.hidden] = [report.hidden, editor.hidden];
    target.ariaPressed = report.hidden;
    editor.focus();
  });
  form.querySelector(".discard")?.addEventListener("click", async () => {
    if (await send("draft", null)) open({ case: shown.case });
  });

  function onKey(event) {
    const target = event.composedPath()[0];
    const modified = event.ctrlKey || event.metaKey || event.altKey;
    const typing = target.matches("textarea, select");
    const key = CASE_KEYS[event.key] ?? event.key.toLowerCase();
    byPointer = false;
    if (event.repeat || leaving) return;
    if (key === "escape") target.blur();
    else if (root.matches(".summarising") && !["n", "p", "s"].includes(key)) return; // the rating is covered
    else if (key === "enter" && (modified || !target.matches("textarea, button, a"))) form.requestSubmit();
    else if (typing || modified || (target.type === "radio" && event.key.startsWith("Arrow"))) return;
    else if (key === "arrowup" || key === "arrowdown") pointAt(current + (key === "arrowup" ? -1 : 1));
    else if (key === "c") form.querySelector("textarea").focus();
    else if (["n", "p", "g", "s"].includes(key)) root.querySelector(`[data-key=${key}]`)?.click();
    else if (/^\d$/.test(key)) rate(scales[current]?.querySelector(`[value="${key}"]`));
    else return;
    event.preventDefault();
  }
  function rate(choice) {
    if (!choice) return;
    choice.checked = true;
    choice.dispatchEvent(new Event("input", { bubbles: true }));
  }

  const listeners = new AbortController(), { signal } = listeners;
  document.addEventListener("keydown", onKey, { signal });
  window.addEventListener("pagehide", flushDraft, { signal });
  signal.addEventListener("abort", flushDraft);
  form.addEventListener("pointerdown", () => (byPointer = true));
  connectSuggestions(root);
  connectSummaries(root, shown);
  pointAtUnanswered();
  root.focus({ preventScroll: true }); // or Enter would follow the link that led here
  for (const report of root.querySelectorAll(".reports p")) {
    const mark = report.querySelector("mark");
    if (mark) report.scrollTop = mark.offsetTop - report.offsetTop - report.clientHeight / 2;
  }
  return { code: shown.case, say, flushDraft, freeze, close: () => listeners.abort() };
}
