// The film viewer. It shows the preview at once, then works on the film's own 16-bit values.
const MIN_ZOOM = 0.25, MAX_ZOOM = 60;
const WINDOW_DRAG_PX = 400; // a drag this long moves the level by one window, or widens it e-fold
const LENGTH_COLOUR = "#7fe0c0";
const EVIDENCE_COLOUR = [255, 150, 40], EVIDENCE_OPACITY = 0.38;

// What carries over from case to case is left with the keeper, an element that outlasts them.
function showViewer(root, { html, views, ahead }, keeper) {
  const listeners = new AbortController();
  Object.assign(root, { className: "viewer", innerHTML: html });
  connect(root, views, ahead, (keeper.viewerSettings ??= { tool: "window", evidence: false }), listeners.signal);
  return () => listeners.abort();
}

// Films may not be cached, so the next case's wait in memory, unpacked, from when this one's are there.
// One that has been masked meanwhile is then asked for under another edition, and so fetched again.
function loadAhead(settings, views) {
  const load = async (view) => unpack(await fetchBytes(`${view.url}/pixels`, { priority: "low" }), view);
  settings.ahead = new Map(views.map((view) => [view.edition, load(view).catch(() => null)]));
}

async function fetchBytes(url, options) {
  const response = await fetch(url, options);
  if (!response.ok) throw new Error(response.statusText);
  return new Uint8Array(await response.arrayBuffer());
}

function connect(root, views, ahead, settings, signal) {
  const grid = root.querySelector(".panes");
  const buttons = [...root.querySelectorAll("button")];
  const panes = [...grid.querySelectorAll(".pane")].map((element, i) => new Pane(element, views[i], settings, signal));
  settings.ahead = null;
  Promise.all(panes.map((pane) => pane.loaded)).then(() => signal.aborted || loadAhead(settings, ahead));
  let active = panes[0];
  // Side by side at equal height, or in a square when there are many.
  grid.style.gridTemplateColumns = views.length <= 3
    ? panes.map((pane) => `${(100 * pane.width) / pane.height}fr`).join(" ")
    : `repeat(${Math.ceil(Math.sqrt(views.length))}, 1fr)`;

  const commands = {
    invert: () => (active.inverted = !active.inverted),
    rotate: () => (active.turns = (active.turns + 1) % 4),
    evidence: () => (settings.evidence = !settings.evidence),
    single: () => grid.classList.toggle("single"),
    reset: () => panes.forEach((pane) => pane.reset()),
  };
  function showState() {
    const single = grid.classList.contains("single");
    const states = { invert: Boolean(active?.inverted), evidence: settings.evidence, single };
    for (const button of buttons) {
      const { tool, command } = button.dataset;
      button.ariaPressed = tool ? tool === settings.tool : (states[command] ?? null);
    }
    panes.forEach((pane) => pane.element.classList.toggle("active", pane === active));
  }

  for (const button of buttons) {
    button.onclick = (event) => {
      if (button.dataset.tool) settings.tool = button.dataset.tool;
      else if (active) commands[button.dataset.command]();
      if (event.detail) button.blur(); // so that Enter saves, and does not press this again
      showState();
      panes.forEach((pane) => pane.draw());
    };
  }
  for (const pane of panes) {
    pane.element.onpointerdown = pane.element.onwheel = () => ((active = pane), showState());
    pane.element.ondblclick = () => (commands.single(), showState());
  }
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.composedPath()[0].matches("textarea, select")) return;
    buttons.find((button) => button.dataset.key === event.key.toLowerCase())?.click();
  }, { signal });
  showState();
}

class Pane {
  constructor(element, view, settings, signal) {
    Object.assign(this, { element, view, settings });
    this.canvas = element.querySelector("canvas");
    this.readout = element.querySelector("output");
    this.width = view.columns * view.across;
    this.height = view.rows * view.down;
    this.heat = view.evidence && heatMap(view.evidence);
    this.reset();
    this.listen(signal);
    this.loaded = this.load(signal, settings.ahead?.get(view.edition));
  }

  reset() {
    const { low, high } = this.view;
    Object.assign(this, { low, high, zoom: 1, x: 0, y: 0, turns: 0, inverted: false, lengths: [] });
  }

  async load(signal, early) {
    const get = (part) => fetchBytes(`${this.view.url}/${part}`, { signal });
    try {
      let film = await Promise.race([early, null]);
      if (!film) {
        this.preview = await createImageBitmap(new Blob([await get("preview")]));
        this.element.dataset.shown = "";
        this.draw();
        film = (await early) ?? unpack(await get("pixels"), this.view);
      }
      this.levels = [film];
      Object.assign(this.element.dataset, { shown: "", ready: "" });
    } catch {
      this.failed = true;
    }
    this.draw();
  }

  listen(signal) {
    const { canvas } = this;
    const at = (event) => new DOMPoint(event.offsetX, event.offsetY);
    let drag = null;
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      drag = { tool: event.button ? "move" : this.settings.tool, start: at(event), last: at(event) };
    };
    canvas.onpointerup = canvas.onpointercancel = () => (drag = null);
    canvas.onpointermove = (event) => {
      if (!drag) return;
      const point = at(event);
      this.dragged(drag, point, point.x - drag.last.x, point.y - drag.last.y);
      drag.last = point;
      this.draw();
    };
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoomAt(at(event), Math.exp(-Math.max(-100, Math.min(event.deltaY, 100)) / 500));
      this.draw();
    }, { passive: false });
    const resizing = new ResizeObserver(() => this.draw());
    resizing.observe(canvas);
    signal.addEventListener("abort", () => resizing.disconnect());
  }

  dragged(drag, point, dx, dy) {
    if (drag.tool === "window") {
      const width = Math.max(1, (this.high - this.low) * Math.exp(dx / WINDOW_DRAG_PX));
      const level = (this.high + this.low) / 2 + (width * dy) / WINDOW_DRAG_PX;
      [this.low, this.high] = [level - width / 2, level + width / 2];
    } else if (drag.tool === "move") {
      this.x += dx;
      this.y += dy;
    } else if (drag.tool === "zoom") {
      this.zoomAt(drag.start, Math.exp(-dy / 150));
    } else {
      const toFilm = this.filmToScreen().inverse();
      if (!drag.line) this.lengths.push((drag.line = [toFilm.transformPoint(drag.start)]));
      drag.line[1] = toFilm.transformPoint(point);
    }
  }

  zoomAt(point, wanted) {
    const factor = Math.max(MIN_ZOOM, Math.min(this.zoom * wanted, MAX_ZOOM)) / this.zoom;
    this.zoom *= factor;
    this.x += (1 - factor) * (point.x - this.canvas.clientWidth / 2 - this.x);
    this.y += (1 - factor) * (point.y - this.canvas.clientHeight / 2 - this.y);
  }

  filmToScreen() {
    const { view, canvas: { clientWidth, clientHeight } } = this;
    const [width, height] = this.turns % 2 ? [this.height, this.width] : [this.width, this.height];
    const scale = this.zoom * Math.min(clientWidth / width, clientHeight / height);
    return new DOMMatrix()
      .translate(clientWidth / 2 + this.x, clientHeight / 2 + this.y)
      .rotate(90 * this.turns)
      .scale(scale * view.across, scale * view.down)
      .translate(-view.columns / 2, -view.rows / 2);
  }

  draw() {
    const { canvas, view } = this;
    if (!canvas.clientWidth || !canvas.clientHeight) return;
    const size = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
    const context = canvas.getContext("2d");
    const toDevice = new DOMMatrix().scale(devicePixelRatio).multiply(this.filmToScreen());
    context.reset();
    context.setTransform(toDevice);
    if (this.levels) this.drawValues(context, toDevice);
    else if (this.preview) context.drawImage(this.preview, 0, 0, view.columns, view.rows);
    if (this.settings.evidence && this.heat) context.drawImage(this.heat, 0, 0, view.columns, view.rows);
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    for (const line of this.lengths) this.drawLength(context, ...line);
    this.readout.textContent = this.levels
      ? `W ${Math.round(this.high - this.low)} · L ${Math.round((this.high + this.low) / 2)} · ${this.zoom.toFixed(1)}×`
      : this.failed ? "The full film could not be loaded; reload the page." : "Loading the full film…";
  }

  // Values are resampled only when the film moves, so a window step is one lookup for each screen pixel.
  drawValues(context, toDevice) {
    const placement = `${toDevice} ${this.canvas.width} ${this.canvas.height}`;
    if (this.placement !== placement) Object.assign(this, { placement, visible: this.resampled(toDevice) });
    if (!this.visible) return;
    const { values, image, left, top } = this.visible;
    const colours = this.colourTable(), pixels = new Uint32Array(image.data.buffer);
    for (let i = 0; i < values.length; i++) pixels[i] = colours[values[i]];
    context.putImageData(image, left, top);
  }

  // Bilinear, from the smallest copy that still has a value for each screen pixel.
  resampled(toDevice) {
    const magnification = Math.max(Math.hypot(toDevice.a, toDevice.b), Math.hypot(toDevice.c, toDevice.d));
    const depth = Math.max(0, Math.floor(-Math.log2(magnification)));
    while (this.levels.length <= depth) this.levels.push(halved(this.levels.at(-1)));
    const { values: source, rows, columns } = this.levels[depth];
    const { a, b, c, d, e, f } = new DOMMatrix().scale(2 ** -depth).multiply(toDevice.inverse());
    const { width, height } = this.canvas;
    const [xs, ys] = this.turns % 2
      ? [taps(width, b, f, rows, columns), taps(height, c, e, columns, 1)]
      : [taps(width, a, e, columns, 1), taps(height, d, f, rows, columns)];
    if (!xs.length || !ys.length) return null;
    const values = new Uint16Array(xs.length * ys.length);
    let out = 0;
    for (const y of ys) {
      for (const x of xs) {
        const near = source[y.near + x.near] * (1 - x.share) + source[y.near + x.far] * x.share;
        const far = source[y.far + x.near] * (1 - x.share) + source[y.far + x.far] * x.share;
        values[out++] = near + (far - near) * y.share + 0.5;
      }
    }
    return { values, image: new ImageData(xs.length, ys.length), left: xs[0].pixel, top: ys[0].pixel };
  }

  colourTable() {
    const { low, high, inverted, view: { curve } } = this;
    const colours = new Uint32Array(this.levels[0].highest + 1);
    for (let value = 0; value < colours.length; value++) {
      const grey = curve[Math.round(Math.max(0, Math.min((value - low) / (high - low), 1)) * (curve.length - 1))];
      colours[value] = 0xff000000 | ((inverted ? 255 - grey : grey) * 0x010101);
    }
    return colours;
  }

  drawLength(context, from, to) {
    const { across, down, scale } = this.view;
    const length = Math.hypot((to.x - from.x) * across, (to.y - from.y) * down);
    const label = scale === "pixels" ? `${length.toFixed(0)} px` : `${length.toFixed(1)} mm (${scale})`;
    const [start, end] = [from, to].map((point) => this.filmToScreen().transformPoint(point));
    Object.assign(context, { font: "13px sans-serif", textBaseline: "middle", lineCap: "round" });
    const width = context.measureText(label).width + 10;
    const [x, y] = [Math.min(end.x + 8, this.canvas.clientWidth - width), end.y + (end.y < start.y ? -14 : 14)];
    // Dark first and light on top, so that it reads on bone and on air.
    for (const [strokeStyle, lineWidth] of [["#000", 3.5], [LENGTH_COLOUR, 1.5]]) {
      Object.assign(context, { strokeStyle, lineWidth }).stroke(new Path2D(`M${start.x} ${start.y}L${end.x} ${end.y}`));
    }
    Object.assign(context, { fillStyle: "#000c" }).fillRect(x, y - 10, width, 20);
    Object.assign(context, { fillStyle: LENGTH_COLOUR }).fillText(label, x + 5, y);
    this.canvas.ariaDescription = label;
  }
}

// The inverse of core/imaging/packing.py.
function unpack(planes, { rows, columns }) {
  const count = rows * columns, values = new Uint16Array(count);
  if (planes.length !== 2 * count) throw new Error("The film is incomplete.");
  let highest = 0;
  for (let i = 0; i < count; i++) {
    values[i] = (planes[i] | (planes[count + i] << 8)) + (i < columns ? 0 : values[i - columns]);
    if (values[i] > highest) highest = values[i];
  }
  return { values, rows, columns, highest };
}

// For each screen pixel along one axis that falls on the film: the two samples around it, and its place between them.
function taps(pixels, slope, offset, samples, stride) {
  const found = [];
  for (let pixel = 0; pixel < pixels; pixel++) {
    const position = slope * (pixel + 0.5) + offset;
    if (position < 0 || position >= samples) continue;
    const between = Math.max(0, position - 0.5), near = Math.floor(between);
    found.push({ pixel, near: near * stride, far: Math.min(near + 1, samples - 1) * stride, share: between - near });
  }
  return found;
}

function halved(level) {
  const rows = Math.ceil(level.rows / 2), columns = Math.ceil(level.columns / 2);
  const source = level.values, values = new Uint16Array(rows * columns);
  for (let row = 0, out = 0; row < rows; row++) {
    const upper = 2 * row * level.columns, lower = Math.min(2 * row + 1, level.rows - 1) * level.columns;
    for (let left = 0; left < level.columns; left += 2) {
      const right = Math.min(left + 1, level.columns - 1);
      values[out++] = (source[upper + left] + source[upper + right] + source[lower + left] + source[lower + right] + 2) >> 2;
    }
  }
  return { values, rows, columns };
}

function heatMap({ cells, columns }) {
  const image = new ImageData(columns, cells.length / columns);
  cells.forEach((cell, index) => image.data.set([...EVIDENCE_COLOUR, cell * EVIDENCE_OPACITY], 4 * index));
  const canvas = Object.assign(document.createElement("canvas"), { width: image.width, height: image.height });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}
