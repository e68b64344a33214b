// A rater's page. The server decides each screen; this sends the form, and moves on only once it is stored.
const DRAFT_DELAY_MS = 400;
const IDLE_MS = 60_000; // a longer pause counts as this long
const HEARTBEAT_MS = 15_000;
const SETTLING_MS = 500; // an Enter this soon on an untouched screen was meant for the last one
const { address, notSaved, unreachable } = document.body.dataset;
const stage = document.querySelector("#screen");
let form, closeViewer, draftTimer, unsent, busy, activeMs, lastActive, settledAt;
let sent = Promise.resolve();

// Not form.dataset, which a question of that name would hide.
const about = (name) => form.getAttribute(`data-${name}`);

function begin() {
  form = stage.querySelector("form");
  [activeMs, lastActive, unsent] = [1000 * about("seconds"), document.hidden ? null : Date.now(), false];
  const films = stage.querySelector(".films");
  closeViewer = films && showViewer(films.firstChild, JSON.parse(films.dataset.viewer), stage);
  form.querySelectorAll("[inputmode]").forEach(moveSlider);
}

function show(html) {
  closeViewer?.();
  stage.innerHTML = html;
  begin();
  settledAt = Date.now() + SETTLING_MS;
  scrollTo(0, 0);
  stage.querySelector("h1").focus({ preventScroll: true });
}

function countTime() {
  if (lastActive) activeMs += Math.max(0, Math.min(Date.now() - lastActive, IDLE_MS));
  lastActive = document.hidden ? null : Date.now();
}

// One at a time, so that a slow draft cannot arrive after its answer.
function send(action, ticket = about("ticket"), edited = true) {
  clearTimeout(draftTimer);
  const fields = Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, wellFormed(value)]));
  const body = JSON.stringify({ ticket, revision: +about("revision"), seconds: activeMs / 1000, fields, edited });
  const request = { method: "POST", body, keepalive: action === "draft" && body.length < 20_000 };
  return (sent = sent.then(() => fetch(`${address}/${action}`, request).catch(() => null)));
}

// Half of an emoji cannot be stored.
const wellFormed = (text) => new TextDecoder().decode(new TextEncoder().encode(text));

async function sendDraft() {
  if (about("drafted") === null || busy) return;
  const edited = unsent;
  unsent = false;
  if (!(await send("draft", undefined, edited))?.ok) unsent ||= edited;
}

function setBusy(waiting) {
  busy = waiting;
  form.querySelector(".primary")?.setAttribute("aria-disabled", waiting);
}

async function leaveBy(action, ticket) {
  if (busy) return;
  if (action === "back" && unsent) sendDraft();
  setBusy(true);
  const response = await send(action, ticket);
  const reply = await response?.text().catch(() => null);
  setBusy(false);
  if (!reply) return complain(`${notSaved} ${unreachable}`);
  if (!response.ok && response.status !== 422) return complain(`${notSaved} ${response.status < 500 ? reply : unreachable}`);
  const { html, go, message, key } = JSON.parse(reply);
  if (go) location.replace(go);
  else if (html) show(html);
  else complain(message, form.querySelector(`[name="${key}"]`).closest(".question"));
}

function complain(message, question) {
  const problem = Object.assign(form.querySelector(".problem"), { textContent: message, hidden: false });
  if (!question) return problem.scrollIntoView({ block: "nearest" });
  question.classList.add("open");
  enter(question);
}

function enter(question) {
  (question?.querySelector(":checked") ?? question?.querySelector("input, textarea") ?? form.querySelector(".primary")).focus();
}

function moveSlider(field) {
  const slider = field.parentElement.querySelector("[type=range]");
  if (slider && field.value) slider.value = field.value;
}

function changed(control) {
  const question = control.closest(".question");
  if (control.type === "range") question.querySelector("[inputmode]").value = control.value;
  else if (control.inputMode) moveSlider(control);
  if (question.classList.contains("open")) form.querySelector(".problem").hidden = true;
  question.classList.remove("open");
  [unsent, settledAt] = [true, 0];
  clearTimeout(draftTimer);
  draftTimer = setTimeout(sendDraft, DRAFT_DELAY_MS);
}

function choose(digit, target) {
  const questions = [...form.querySelectorAll(".question")];
  const isOpen = (each) => !new FormData(form).get(each.querySelector("[name]").name);
  const question = target.closest(".question") ?? questions.find(isOpen);
  const options = question?.querySelectorAll("[type=radio]");
  if (options?.length === 0) return enter(question), false; // the digit is then typed into it
  if (!options?.[digit - 1] || options.length > 9) return false;
  options[digit - 1].checked = true;
  changed(options[digit - 1]);
  enter(questions[questions.indexOf(question) + 1]);
  return true;
}

stage.oninput = ({ target }) => changed(target);
stage.onsubmit = (event) => (event.preventDefault(), leaveBy("submit"));
stage.onclick = (event) => {
  const button = event.target.closest("button");
  // The second half of a double click may land on the next screen.
  if (event.detail > 1 && stage.contains(event.target) && form.clickedOn !== event.target) return event.preventDefault();
  form.clickedOn = event.target;
  if (!button) return;
  const { back, withdraw, clear } = button.dataset;
  if (back) leaveBy("back", back);
  else if (withdraw && confirm(withdraw)) leaveBy("withdraw");
  else if (clear !== undefined) {
    button.parentElement.querySelector(":checked").checked = false;
    changed(button);
  }
};
document.onkeydown = (event) => {
  const { key, target } = event;
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  if (key === "Enter" && (busy || Date.now() < settledAt || (event.repeat && !target.matches("textarea")))) event.preventDefault();
  else if (key === "Enter" && (modified || !target.matches("textarea, button, a"))) {
    event.preventDefault();
    // Consent is given on its button, never by a stray key.
    if (about("drafted") !== null || about("ticket") === "instructions") leaveBy("submit");
  } else if (/^[a-z]$/i.test(key) && !modified && target.matches("[inputmode]")) {
    event.preventDefault(); // it is one of the viewer's keys
  } else if (/^\d$/.test(key) && !modified && !busy && !event.repeat && !target.matches("textarea, [inputmode]")) {
    if (choose(+key, target)) event.preventDefault();
  }
};
for (const activity of ["pointerdown", "pointermove", "keydown", "wheel", "scroll"]) {
  document.addEventListener(activity, countTime, { capture: true, passive: true });
}
document.onvisibilitychange = () => {
  countTime();
  if (document.hidden) sendDraft();
};
setInterval(() => (unsent || Date.now() - lastActive < HEARTBEAT_MS) && sendDraft(), HEARTBEAT_MS);
begin();
