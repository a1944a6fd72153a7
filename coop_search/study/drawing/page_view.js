// What part of the ground the canvas shows, and the gestures that change it.
// The run's positions are in units east and south of its top left corner.
const LEAST_ZOOM = 0.5, MOST_ZOOM = 64, ZOOM_STEP = 1.5, PAN_STEP = 60, BORDER = 10;
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

class View {
  constructor(canvas, size, changed) {
    Object.assign(this, { canvas, size, changed, zoom: 1, centre: size.map(side => side / 2), pointers: new Map() });
    canvas.addEventListener("wheel", event => this.onWheel(event), { passive: false });
    canvas.addEventListener("dblclick", event => this.zoomBy(2, this.pixelOf(event)));
    canvas.addEventListener("pointerdown", event => event.button || this.pointers.set(event.pointerId, this.pixelOf(event)));
    addEventListener("pointermove", event => this.onDrag(event));
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, event => this.pointers.delete(event.pointerId));
    addEventListener("keydown", event => this.onKey(event));
    new ResizeObserver(changed).observe(canvas);
  }

  measure() {
    const { width, height } = this.canvas.getBoundingClientRect();
    this.middle = [width / 2, height / 2];
    this.pixelsPerUnit = this.zoom * Math.min(...this.middle.map((half, axis) => 2 * Math.max(half - BORDER, 1) / this.size[axis]));
  }

  toPixel = (point) => point.map((units, axis) => this.middle[axis] + (units - this.centre[axis]) * this.pixelsPerUnit);
  toUnits = (pixel) => pixel.map((at, axis) => this.centre[axis] + (at - this.middle[axis]) / this.pixelsPerUnit);

  pixelOf(event) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  // The ground that was at the pixel `from` comes to the pixel `to`.
  zoomBy(factor, from = this.middle, to = from) {
    const held = this.toUnits(from), reach = Math.max(...this.size) / 2;
    this.zoom = clamp(this.zoom * factor, LEAST_ZOOM, MOST_ZOOM);
    this.measure();
    this.centre = this.toUnits(to).map((units, axis) => clamp(this.centre[axis] + held[axis] - units, -reach, this.size[axis] + reach));
    this.changed();
  }

  reset() {
    Object.assign(this, { zoom: 1, centre: this.size.map(side => side / 2) });
    this.changed();
  }

  onWheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1), isPinch = event.ctrlKey;  // as touchpads report it
    this.zoomBy(Math.exp(-clamp(pixels * (isPinch ? 0.01 : 0.003), -0.5, 0.5)), this.pixelOf(event));
  }

  // One pointer moves the map, and two also zoom it.
  onDrag(event) {
    if (!this.pointers.has(event.pointerId)) return;
    const grip = () => {
      const [one, other = one] = this.pointers.values();
      return { middle: one.map((at, axis) => (at + other[axis]) / 2), span: Math.hypot(one[0] - other[0], one[1] - other[1]) };
    };
    const before = grip();
    this.pointers.set(event.pointerId, this.pixelOf(event));
    const after = grip();
    this.zoomBy(before.span && after.span ? after.span / before.span : 1, before.middle, after.middle);
  }

  onKey(event) {
    const pan = (right, down) => this.zoomBy(1, [PAN_STEP * right, PAN_STEP * down], [0, 0]);
    const zooms = { "+": () => this.zoomBy(ZOOM_STEP), "=": () => this.zoomBy(ZOOM_STEP), "-": () => this.zoomBy(1 / ZOOM_STEP), "0": () => this.reset() };
    const pans = { ArrowLeft: () => pan(-1, 0), ArrowRight: () => pan(1, 0), ArrowUp: () => pan(0, -1), ArrowDown: () => pan(0, 1) };
    const act = zooms[event.key] ?? (event.target.type === "range" ? null : pans[event.key]);
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act();
  }
}
