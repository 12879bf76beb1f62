// The browser's half of an explorer. In Jupyter, frames come from the kernel (view.py) and are
// cached here. On the site and in the slides, they come from a recording of every state.
// A state holds one value for each control. A frame is {state, layers, summary}.
const MAX_CACHE_CHARACTERS = 8e6;
const PREFETCH_RADIUS = 2; // positions on each side, along every control
const ACTIVE_PREFETCH_RADIUS = 8; // along the control that moved last
const REQUEST_TIMEOUT_MS = 3000;
const PLAY_DURATION_MS = 6000;
const MIN_FONT_PIXELS = 11;

// Rounding removes the floating-point error of a slider's arithmetic.
const roundState = (state) => state.map((value) => Number(Number(value).toFixed(10)));
const getKey = (state) => roundState(state).join();
const readState = (controls) => roundState(controls.map((control) => control.get()));

function findNearestIndex(values, target) {
  const distances = values.map((value) => Math.abs(value - target));
  return distances.indexOf(Math.min(...distances));
}

const getIndex = (control) => findNearestIndex(control.values, control.get());

function appendElement(parent, tag, attributes = {}) {
  const namespace = ["svg", "g"].includes(tag) ? "2000/svg" : "1999/xhtml";
  const element = document.createElementNS(`http://www.w3.org/${namespace}`, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return parent.appendChild(element);
}

// Fill `root` with the picture and the summary. Return a function that shows a frame, or marks
// the picture as out of date when it is given none.
function createView(root, config, controls) {
  if (config.play !== null) addPlayButton(root, controls[config.play]);
  const picture = appendElement(root, "div", { role: "img", "aria-label": config.alt });
  picture.className = "ru-picture";
  picture.style.setProperty("--min-scale", MIN_FONT_PIXELS / config.minFontSize);
  const layers = config.panels.flatMap(({ viewBox, layers: indices }, panelIndex) => {
    const panel = appendElement(picture, "div", { style: `--width: ${viewBox[2] / 10}` });
    const svg = appendElement(panel, "svg", { viewBox: viewBox.join(" "), "aria-hidden": true });
    if (config.drag?.panel === panelIndex) addDragArea(panel, viewBox, config.drag, controls);
    return indices.map((index) => ({ index, group: appendElement(svg, "g") }));
  });
  const footer = appendElement(root, "div", { class: "ru-summary" });
  const summary = appendElement(footer, "p", { role: "status" });
  let shownFrame;
  let summaryLength = 0;

  function showFrame(frame) {
    const failed = Boolean(frame && (frame.failed || !frame.layers));
    root.ariaBusy = !frame || failed;
    root.classList.toggle("ru-failed", failed);
    if (!frame || frame === shownFrame) return;
    shownFrame = frame;
    summary.textContent = frame.summary;
    // view.css reserves the height of this text. It never shrinks, so the page does not shift.
    summaryLength = Math.max(summaryLength, config.summaryLength, frame.summary.length);
    footer.dataset.placeholder = "".padEnd(summaryLength, "reserved space ");
    for (const layer of frame.layers ? layers : []) {
      const markup = frame.layers[layer.index] ?? config.frame.layers[layer.index];
      if (markup !== layer.markup) layer.group.innerHTML = layer.markup = markup;
    }
  }
  showFrame(config.frame);
  return showFrame;
}

function addDragArea(panel, [left, top, width, height], { box, relative, dimensions }, controls) {
  const area = appendElement(panel, "div", { class: "ru-drag", "data-prevent-swipe": "" });
  Object.assign(area.style, {
    left: `${(100 * (box[0] - left)) / width}%`,
    top: `${(100 * (box[1] - top)) / height}%`,
    width: `${(100 * box[2]) / width}%`,
    height: `${(100 * box[3]) / height}%`,
    cursor: relative ? "grab" : "crosshair",
  });
  function locatePointer({ clientX, clientY }) {
    const bounds = area.getBoundingClientRect();
    return [(clientX - bounds.x) / bounds.width, (clientY - bounds.y) / bounds.height];
  }
  let offsets;
  function moveControls(event) {
    const pointer = locatePointer(event);
    dimensions.forEach(({ control, fractions }, axis) => {
      controls[control].setIndex(findNearestIndex(fractions, pointer[axis] + offsets[axis]));
    });
  }
  area.onpointerdown = (event) => {
    if (event.button !== 0) return;
    area.setPointerCapture(event.pointerId);
    const pointer = locatePointer(event);
    offsets = dimensions.map(({ control, fractions }, axis) =>
      relative ? fractions[getIndex(controls[control])] - pointer[axis] : 0,
    );
    moveControls(event);
  };
  area.onpointermove = (event) => area.hasPointerCapture(event.pointerId) && moveControls(event);
}

function addPlayButton(root, control) {
  const button = appendElement(root, "button", { type: "button", class: "ru-play" });
  const lastIndex = control.values.length - 1;
  let timer, index;
  function pause() {
    timer = clearInterval(timer);
    button.textContent = "Play";
  }
  function advance() {
    if (!button.isConnected || getIndex(control) !== index) return pause(); // the reader moved it
    if (root.ariaBusy !== "true") control.setIndex(++index);
    if (index >= lastIndex) pause();
  }
  button.onclick = () => {
    if (timer) return pause();
    if (index !== getIndex(control) || index >= lastIndex) control.setIndex((index = 0));
    timer = setInterval(advance, Math.min(500, PLAY_DURATION_MS / lastIndex));
    button.textContent = "Pause";
  };
  pause();
}

// A least-recently-used cache, bounded by the total length of its frames.
class FrameCache {
  #entries = new Map();
  #size = 0;

  get(state) {
    const key = getKey(state);
    const entry = this.#entries.get(key);
    if (this.#entries.delete(key)) this.#entries.set(key, entry);
    return entry?.frame;
  }

  add(frame) {
    if (this.get(frame.state)) return;
    const size = (frame.layers ?? []).reduce((sum, layer) => sum + (layer?.length ?? 0), 1000);
    for (const [key, entry] of this.#entries) {
      if (this.#size + size <= MAX_CACHE_CHARACTERS) break;
      this.#entries.delete(key);
      this.#size -= entry.size;
    }
    this.#entries.set(getKey(frame.state), { frame, size });
    this.#size += size;
  }
}

// The states that differ from the current one in a single control, most likely first.
function listNeighbors(controls, activeIndex) {
  const state = readState(controls);
  const neighbors = controls.flatMap((control, controlIndex) => {
    const radius = controlIndex === activeIndex ? ACTIVE_PREFETCH_RADIUS : PREFETCH_RADIUS;
    const center = getIndex(control);
    return control.values
      .map((value, index) => [Math.abs(index - center) / radius, state.with(controlIndex, value)])
      .filter(([distance]) => distance > 0 && distance <= 1);
  });
  return neighbors.sort(([a], [b]) => a - b).map(([, neighbor]) => neighbor);
}

async function render({ model, el, host, signal }) {
  const container = await host.getModel(model.get("container"));
  const models = await Promise.all(
    container.get("config").controls.map(({ id }) => host.getModel(`anywidget:${id}`)),
  );
  const root = appendElement(el, "div", { class: "ru-explorer mathjax_ignore" });
  let config, controls, cache, showFrame, pendingRequest, requestedKey;
  let activeIndex = 0;
  let isSettingControl = false;

  function reset() {
    config = container.get("config");
    controls = config.controls.map(({ trait, values }, index) => ({
      values,
      get: () => models[index].get(trait),
      setIndex(position) {
        isSettingControl = true;
        models[index].set(trait, values[position]);
        isSettingControl = false;
        models[index].save_changes();
      },
    }));
    cache = new FrameCache();
    cache.add(config.frame);
    requestedKey = undefined;
    root.replaceChildren();
    showFrame = createView(root, config, controls);
    refresh();
  }

  function refresh() {
    const frame = cache.get(readState(controls));
    showFrame(frame);
    if (frame) requestAnimationFrame(() => setTimeout(requestFrames)); // after the paint
    else if (isSettingControl) queueMicrotask(requestFrames); // a drag sets two controls
    else requestFrames(); // ahead of the control's own message
  }

  // At most one request is unacknowledged, so a fast drag builds no queue.
  function requestFrames() {
    const state = readState(controls);
    const required = cache.get(state) ? [] : [state];
    if (signal.aborted || Date.now() - pendingRequest?.time < REQUEST_TIMEOUT_MS) return;
    if (getKey(state) === requestedKey && !required.length) return;
    requestedKey = getKey(state);
    const prefetch = listNeighbors(controls, activeIndex).filter((each) => !cache.get(each));
    if (!required.length && !prefetch.length) return;
    pendingRequest = { id: Math.random(), time: Date.now() };
    container.send({ id: pendingRequest.id, revision: config.revision, required, prefetch });
  }

  container.on("change:config", reset);
  container.on("msg:custom", ({ frame, revision, acknowledged, message }) => {
    if (message) root.querySelector("[role=status]").textContent = message;
    if (frame && revision === config.revision) {
      cache.add(frame);
      showFrame(cache.get(readState(controls)));
    }
    if (acknowledged && acknowledged === pendingRequest?.id) {
      pendingRequest = undefined;
      refresh();
    }
  });
  reset();
  config.controls.forEach(({ trait }, index) => {
    models[index].on(`change:${trait}`, () => {
      activeIndex = index;
      refresh();
    });
  });
  addEventListener("keydown", releaseArrowKeys, { capture: true, signal });
  watchKernel(model.widget_manager?.kernel, el, signal);
}

// ipywidgets adds this class after a restart, but not after a shutdown or a crash. `kernel` is
// specific to JupyterLab; elsewhere the picture is only marked as out of date.
function watchKernel(kernel, element, signal) {
  function checkStatus() {
    if (kernel.isDisposed || ["dead", "autorestarting"].includes(kernel.status)) {
      element.classList.add("jupyter-widgets-disconnected");
    }
  }
  for (const source of kernel ? [kernel.statusChanged, kernel.disposed] : []) {
    source.connect(checkStatus);
    signal.addEventListener("abort", () => source.disconnect(checkStatus));
  }
}

// Jupyter binds the arrow keys to its own commands unless the target has this attribute.
function releaseArrowKeys({ target, key }) {
  if (target.matches?.(".ru-container :is(.noUi-handle, select)")) {
    target.toggleAttribute("data-lm-suppress-shortcuts", key.startsWith("Arrow"));
  }
}

// Connect the markup of publishing/assets/recording.html to its recorded frames.
async function mountRecording(root) {
  const { recording, ...config } = JSON.parse(root.querySelector("script").textContent);
  const controls = [...root.querySelectorAll("input, select")].map((input, index) => {
    const { values, labels } = config.controls[index];
    const property = input.type === "checkbox" ? "checked" : "value";
    if (input.type === "range") {
      input.oninput = () => {
        input.ariaValueText = input.nextElementSibling.textContent = labels[input.value];
      };
    }
    return {
      values,
      get: () => values[Number(input[property])],
      setIndex(position) {
        input[property] = position;
        input.dispatchEvent(new Event("input", { bubbles: true }));
      },
    };
  });
  const showFrame = createView(root, config, controls);
  root.oninput = () => showFrame(); // until the recording has been decompressed
  const { body } = await fetch(`data:application/gzip;base64,${recording}`);
  const json = new Response(body.pipeThrough(new DecompressionStream("gzip")));
  const { frames, fragments } = await json.json();
  function refresh() {
    const offset = controls.reduce((sum, each) => sum * each.values.length + getIndex(each), 0);
    const [summary, ...layers] = frames[offset].map((index) => fragments[index]);
    showFrame({ summary, layers });
  }
  root.oninput = refresh;
  refresh();
}

document.querySelectorAll(".ru-recording").forEach(mountRecording);

export default { render };
