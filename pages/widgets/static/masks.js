// Drawing masks on a film. They stay drafts until the server has put them into the pixels.
const MIN_DRAG_PX = 3;

export default function ({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector("#root");
  const shown = data.address + data.html;
  if (root.shown !== shown) {
    Object.assign(root, { shown, innerHTML: data.html });
    root.views ??= { faint: false, zoomed: false }; // these carry over from film to film
    connect(root, data.address);
  }
  root.report = (action) => setTriggerValue("click", { action, value: "" });
}

function connect(root, address) {
  const [film, picture, undo, finish, alert] = [".film", "img", "[data-undo]", "[data-finish]", "[role=alert]"]
    .map((selector) => root.querySelector(selector));
  const drawn = [];

  function showState() {
    // The address changes with every mask, as a browser keeps showing a picture that it knows.
    const source = `${address}/picture?masks=${film.querySelectorAll("b:not(.drawn)").length}${root.views.faint ? "&faint" : ""}`;
    if (picture.getAttribute("src") !== source) picture.src = source;
    root.classList.toggle("zoomed", root.views.zoomed);
    for (const button of root.querySelectorAll("[data-view]")) button.ariaPressed = root.views[button.dataset.view];
    undo.disabled = !drawn.length;
    finish.textContent = drawn.length ? `Mask ${drawn.length} for good` : "Nothing to add";
  }

  picture.onload = () => (finish.disabled = false);
  picture.onerror = () => (alert.textContent = "The film could not be loaded.");
  film.onpointerdown = (start) => {
    if (start.button) return;
    const mask = { element: film.appendChild(Object.assign(document.createElement("b"), { className: "drawn" })) };
    film.setPointerCapture(start.pointerId);
    film.onpointermove = (event) => stretch(mask, film.getBoundingClientRect(), start, event);
    film.onlostpointercapture = () => {
      film.onpointermove = null;
      if (Math.min(mask.element.offsetWidth, mask.element.offsetHeight) < MIN_DRAG_PX) mask.element.remove();
      else drawn.push(mask);
      showState();
    };
  };
  undo.onclick = () => (drawn.pop().element.remove(), showState());
  finish.onclick = async () => {
    finish.disabled = true;
    const body = JSON.stringify({ boxes: drawn.map((mask) => mask.box) });
    const response = await fetch(`${address}/masks`, { method: "POST", body }).catch(() => null);
    if (response?.ok) root.report(drawn.length ? "masked" : "finished");
    else alert.textContent = `Not saved. ${response ? await response.text() : "The server cannot be reached."}`;
    finish.disabled = false;
  };
  for (const button of root.querySelectorAll("[data-view]")) {
    button.onclick = () => ((root.views[button.dataset.view] = !root.views[button.dataset.view]), showState());
  }
  for (const button of root.querySelectorAll("[data-action]")) {
    button.onclick = () => (!drawn.length || confirm("Leave without these masks?")) && root.report(button.dataset.action);
  }
  showState();
}

function stretch(mask, film, ...corners) {
  const shares = (along) => corners.map(along).map((share) => Math.max(0, Math.min(share, 1))).sort((a, b) => a - b);
  const [left, right] = shares((corner) => (corner.clientX - film.left) / film.width);
  const [top, bottom] = shares((corner) => (corner.clientY - film.top) / film.height);
  mask.box = [left, top, right, bottom];
  mask.element.style.inset = [top, 1 - right, 1 - bottom, left].map((share) => `${100 * share}%`).join(" ");
}
