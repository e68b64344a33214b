// The summaries take the place of the rating while they are open, and are fetched only then.
function connectSummaries(root, shown) {
  const opener = root.querySelector("[data-key=s]");
  const tab = root.querySelector(".summaries");
  const address = `/case-summaries/${encodeURIComponent(shown.case)}`;
  if (!opener) return;

  const reason = async (response) => (response ? await response.text() : "The server cannot be reached.");

  // Only one article is drawn anew, so that an edit of the other is not lost.
  async function load(article) {
    const response = await fetch(address).catch(() => null);
    if (!response?.ok || response.redirected) {
      (article?.querySelector("[role=alert]") ?? tab).textContent = response?.redirected ? "Log in again." : await reason(response);
      return;
    }
    const fresh = Object.assign(document.createElement("div"), { innerHTML: await response.text() });
    if (article) article.replaceWith(fresh.querySelector(`[data-level=${article.dataset.level}]`));
    else tab.replaceChildren(...fresh.children);
  }

  async function send(article, button) {
    const editor = article.querySelector("textarea");
    const form = {
      user_id: shown.user_id,
      seen: article.dataset.seen,
      edited: editor.hidden ? null : editor.value.toWellFormed(),
      despite_faults: article.warnedOf === editor.value,
    };
    button.disabled = true;
    const request = { method: "POST", body: JSON.stringify(form) };
    const response = await fetch(`${address}/${article.dataset.level}/${button.dataset.do}`, request).catch(() => null);
    const faults = response?.ok ? await response.json() : [await reason(response)];
    if (!faults.length) return load(article);
    button.disabled = false;
    article.querySelector("[role=alert]").textContent = faults.join("\n");
    if (response?.ok) [article.warnedOf, button.textContent] = [editor.value, "Approve anyway"];
  }

  opener.onclick = () => {
    opener.ariaPressed = root.classList.toggle("summarising");
    const isEditing = tab.querySelector("textarea:not([hidden])");
    if (opener.ariaPressed === "true" && !isEditing) load();
  };
  tab.onclick = ({ target }) => {
    const article = target.closest("article");
    if (target.dataset.do === "edit") {
      const [table, editor] = article.querySelectorAll("table, textarea");
      [table.hidden, editor.hidden] = [editor.hidden, table.hidden];
      target.ariaPressed = table.hidden;
      editor.focus();
    } else if (target.dataset.do) {
      send(article, target);
    }
  };
  tab.oninput = (event) => {
    event.stopPropagation(); // this is no change to the rating
    event.target.closest("article").querySelector("[data-do=approve]").textContent = "Approve";
  };
}
