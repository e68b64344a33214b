// Asks what a report lacks while it is typed. The list stands right after its editor.
const SUGGESTION_DELAY_MS = 200;

function connectSuggestions(root) {
  const list = root.querySelector(".suggestions");
  if (!list) return;
  const editor = list.previousElementSibling;
  let timer, asked;

  async function ask() {
    const report = editor.value.toWellFormed();
    if (report === asked) return;
    asked = report;
    const response = await fetch("/checks/suggestions", { method: "POST", body: JSON.stringify({ report }) }).catch(() => null);
    const answer = await response?.text();
    if (report !== asked) return; // a later answer is on its way
    if (response?.ok) {
      list.innerHTML = answer;
    } else {
      asked = undefined;
      const textContent = `Not checked. ${answer ?? "The server cannot be reached."}`;
      list.replaceChildren(Object.assign(document.createElement("li"), { textContent, className: "plain suspect" }));
    }
  }
  editor.addEventListener("focus", ask);
  editor.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(ask, SUGGESTION_DELAY_MS);
  });
}
