// The Check page's editor. It is drawn once, so that a rerun does not wipe what is being typed.
export default function ({ parentElement, data }) {
  const root = parentElement.querySelector("#root");
  if (root.firstChild) return;
  root.innerHTML = data.html;
  connectSuggestions(root);
  root.querySelector("textarea").focus();
}
