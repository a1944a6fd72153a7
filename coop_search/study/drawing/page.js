// The page round the map: time, captions, legend, scale and the read-out of coordinates.
const FRAME_MS = 80;
const byId = (id) => document.getElementById(id);
const run = JSON.parse(byId("data").textContent);
const slider = byId("slider"), canvas = document.querySelector("canvas"), view = new View(canvas, run.size, draw);
let timer = null, pointer = null;

// Strings become text, never markup.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const picture = (src, alt = "") => src ? [element("img", { src, alt })] : [];
const item = ({ text, is_warning }, symbol) => element("li", { className: is_warning ? "warning" : "" }, ...picture(symbol), text);

function draw() {
  const frame = slider.valueAsNumber, { status, team, notices } = run.captions[frame];
  byId("clock").textContent = `${+run.times[frame].toFixed(1)} s`;
  byId("status").textContent = status;
  byId("team").replaceChildren(...team.map((line, index) => item(line, run.vehicles[index].symbol)));
  byId("notices").replaceChildren(...notices.map(line => item(line)));
  view.measure();
  drawMap(run, frame, view);
  showScale();
  showPlace();
}

function showScale() {
  const pixelsPerMetre = view.pixelsPerUnit / run.unit_m, longest = run.look.bar_share * Math.min(2 * view.middle[0], 800);
  const [length_m, text] = run.scale_bars.findLast(([length_m]) => length_m * pixelsPerMetre <= longest) ?? run.scale_bars[0];
  byId("length").textContent = text;
  byId("bar").style.width = `${length_m * pixelsPerMetre}px`;
}

function showPlace() {
  if (!pointer) return byId("place").textContent = "Point at the map for coordinates. Scroll or pinch to zoom, and drag to move.";
  const [right, down] = view.toUnits(view.pixelOf(pointer));
  const point_m = [run.corner_m[0] + right * run.unit_m, run.corner_m[1] - down * run.unit_m];
  const decimals = clamp(Math.ceil(Math.log10(view.pixelsPerUnit / run.unit_m)), 0, 6);
  const [east, north] = point_m.map(metres => metres.toFixed(decimals));
  byId("place").textContent = `east ${east} m, north ${north} m${degreesOf(point_m)}`;
}

// See page_earth.py.
function degreesOf(point_m) {
  if (!run.earth) return "";
  const { middle_m, reach_m, coefficients } = run.earth;
  const [across, up] = point_m.map((metres, axis) => (metres - middle_m[axis]) / reach_m);
  if (Math.max(Math.abs(across), Math.abs(up)) > 1) return "";
  const polynomial = (terms, at) => terms.reduceRight((sum, term) => sum * at + term);
  const [x, y, z] = coefficients.map(rows => polynomial(rows.map(row => polynomial(row, up)), across));
  const [latitude, longitude] = [Math.atan2(z, Math.hypot(x, y)), Math.atan2(y, x)].map(angle => (angle * 180 / Math.PI).toFixed(6));
  return `; latitude ${latitude}, longitude ${longitude}`;
}

function togglePlay() {
  if (!timer && slider.value === slider.max) slider.value = 0;
  timer = timer ? clearInterval(timer) : setInterval(() => {
    slider.stepUp();
    draw();
    if (slider.value === slider.max) togglePlay();
  }, FRAME_MS);
  byId("play").textContent = timer ? "Pause" : "Play";
}

document.title = document.querySelector("h1").textContent = run.title;
for (const name of ["ink", "trouble"]) document.body.style.setProperty(`--${name}`, run.look[name]);
for (const layer of [...run.layers].reverse()) {
  const box = element("input", { type: "checkbox", checked: layer.shown, onchange: () => { layer.shown = box.checked; draw(); } });
  byId("layers").append(element("label", {}, box, ...picture(layer.symbol), layer.name), ...picture(layer.colour_bar, layer.quantity));
}
slider.max = run.times.length - 1;
slider.value = slider.max;
slider.oninput = draw;
byId("play").onclick = togglePlay;
byId("in").onclick = () => view.zoomBy(ZOOM_STEP);
byId("out").onclick = () => view.zoomBy(1 / ZOOM_STEP);
byId("reset").onclick = () => view.reset();
canvas.onpointermove = canvas.onpointerdown = (event) => { pointer = event; showPlace(); };
canvas.onpointerleave = (event) => { if (event.pointerType === "mouse") pointer = null; showPlace(); };
draw();
