// Shows HTML that Python rendered, and reports presses on elements with a data-action.
export default function ({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector("#root");
  draw(root, data.html);
  root.onclick = (event) => {
    const copier = event.target.closest("[data-copy]");
    if (copier) return copy(copier);
    const target = event.target.closest("[data-action]");
    if (!target || event.ctrlKey || event.metaKey) return; // those open a link in a new tab
    event.preventDefault();
    if (target.dataset.confirm && !confirm(target.dataset.confirm)) return;
    setTriggerValue("click", { action: target.dataset.action, value: target.dataset.value ?? "" });
  };
}

function draw(root, html) {
  clearTimeout(root.drawLater);
  if (root.shownHtml === html) return;
  if (root.querySelector(":is(a, button, [data-action]):active")) {
    root.drawLater = setTimeout(draw, 100, root, html); // what is replaced between press and release gets no click
    return;
  }
  root.innerHTML = root.shownHtml = html;
  // What answers a press may land beneath a long form, out of sight.
  root.querySelector("[data-reveal]")?.scrollIntoView({ block: "nearest" });
}

// On a phone, Streamlit's menu would go on covering the page that was chosen from it.
document.onclick = ({ target }) => {
  if (target.closest("[data-testid=stSidebarNavLink]")) document.querySelector("[data-testid=stSidebarCollapseButton] button").click();
};

// Without TLS a browser has no clipboard to offer, and the text is shown for copying by hand.
function copy(button) {
  const text = button.dataset.copy;
  if (!navigator.clipboard) return prompt("Copy this:", text);
  navigator.clipboard.writeText(text).then(() => (button.textContent = "Copied"));
}
