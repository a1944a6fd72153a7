// One frame of the run, on the canvas. Lines, symbols and text keep their size at any zoom.
const LABEL_SIDES = [[0, -1], [1, 0], [-1, 0], [0, 1], [1, -1], [-1, -1], [1, 1], [-1, 1]];

function drawMap(run, frame, view) {
  const { canvas } = view, pen = canvas.getContext("2d"), look = run.look;
  const [width, height] = view.middle.map(half => 2 * half), taken = [], labels = [];
  [canvas.width, canvas.height] = [width, height].map(side => Math.round(side * devicePixelRatio));
  pen.scale(canvas.width / width, canvas.height / height);

  const pixelsOf = (flat) => Array.from({ length: flat.length / 2 }, (_, at) => view.toPixel([flat[2 * at], flat[2 * at + 1]]));
  const around = ([x, y], outline) => outline.map(([right, down]) => [x + right, y + down]);
  const latest = (vehicle) => vehicle.times.findLastIndex(time => time <= run.times[frame] + 1e-6);
  const keepClear = ([x, y], reach) => taken.push([x - reach, y - reach, x + reach, y + reach]);

  function trace(points) {
    pen.beginPath();
    for (const [x, y] of points) pen.lineTo(x, y);
  }

  function stroke(points, colour, lineWidth, dashed = false) {
    trace(points);
    Object.assign(pen, { strokeStyle: colour, lineWidth, lineJoin: "round" }).setLineDash(dashed ? look.dash : []);
    pen.stroke();
  }

  function fill(points, colour, opacity = 1) {
    trace(points);
    Object.assign(pen, { fillStyle: colour, globalAlpha: opacity }).fill();
    pen.globalAlpha = 1;
  }

  function tileOf(layer, frame) {
    const [rows, columns] = layer.shape, image = new ImageData(columns, rows), tile = new OffscreenCanvas(columns, rows);
    layer.bytes ??= atob(layer.shades);
    for (let cell = 0; cell < rows * columns; cell++) {
      image.data.set(layer.ramp[layer.bytes.charCodeAt(frame * rows * columns + cell)], 4 * cell);
    }
    tile.getContext("2d").putImageData(image, 0, 0);
    return tile;
  }

  // In the nearest free place, or nowhere until the user zooms in.
  function write({ point: [x, y], text, colour, size, distances }) {
    if (x < 0 || y < 0 || x > width || y > height) return;
    Object.assign(pen, { font: `${size}px system-ui, sans-serif`, textBaseline: "middle" });
    const wide = pen.measureText(text).width + 4, high = size + 3;
    for (const distance of distances) for (const [right, down] of LABEL_SIDES) {
      const reach = distance / Math.hypot(right, down);
      const left = clamp(x + right * reach + (right - 1) * wide / 2, 0, width - wide);
      const top = clamp(y + down * reach + (down - 1) * high / 2, 0, height - high);
      if (taken.some(box => left < box[2] && box[0] < left + wide && top < box[3] && box[1] < top + high)) continue;
      taken.push([left, top, left + wide, top + high]);
      if (distance > look.leader_from) stroke([[x, y], [clamp(x, left, left + wide), clamp(y, top, top + high)]], colour, 0.7);
      fill(around([left, top], [[0, 0], [wide, 0], [wide, high], [0, high]]), "white", 0.8);
      return Object.assign(pen, { fillStyle: colour }).fillText(text, left + 2, top + high / 2 + 1);
    }
  }

  const painters = {
    raster(layer, frame) {
      const [[left, top], [right, bottom]] = pixelsOf(layer.box);
      if (layer.tile?.frame !== frame) layer.tile = Object.assign(tileOf(layer, frame), { frame });
      pen.imageSmoothingEnabled = right - left < layer.tile.width;
      pen.drawImage(layer.tile, left, top, right - left, bottom - top);
    },
    lines(layer, frame) {
      layer.frames[frame].map(pixelsOf).forEach((points, index) => {
        const colour = layer.by_vehicle ? run.vehicles[index].colour : layer.colour;
        if (layer.filled) fill(points, colour, look.fill_opacity);
        stroke(points, colour, layer.width_px, layer.dashed);
      });
    },
    points(layer, frame) {
      const points = pixelsOf(layer.frames[frame]);
      for (const point of points) {
        const outline = around(point, layer.outline);
        layer.hollow ? stroke(outline, layer.colour, look.outline_width) : fill(outline, layer.colour);
        if (points.length <= look.few) keepClear(point, 1.2 * layer.radius_px);
      }
    },
    labels(layer, frame) {
      const distances = layer.frames[frame].length <= look.few ? look.anywhere : look.near;
      for (const [x, y, text] of layer.frames[frame]) {
        labels.push({ point: view.toPixel([x, y]), text, colour: layer.colour, size: layer.size_px, distances });
      }
    },
    paths() {
      for (const each of run.vehicles) stroke(pixelsOf(each.path.slice(0, 2 * latest(each) + 2)), each.colour, look.path_width);
    },
    vehicles(layer, frame) {
      run.vehicles.forEach((each, index) => {
        const at = latest(each), { label, is_warning } = run.captions[frame].team[index];
        if (at < 0) return;
        const [point] = pixelsOf(each.path.slice(2 * at, 2 * at + 2)), cos = Math.cos(each.headings[at]), sin = Math.sin(each.headings[at]);
        const arrow = around(point, look.arrow.map(([ahead, aside]) => [ahead * cos + aside * sin, aside * cos - ahead * sin]));
        if (is_warning) stroke(around(point, look.ring), look.trouble, 2.5);
        stroke(arrow, "white", 2);
        fill(arrow, each.colour);
        keepClear(point, is_warning ? 16 : 12);
        labels.push({ point, text: label, colour: is_warning ? look.trouble : each.colour, size: 13, distances: look.anywhere });
      });
    },
  };

  for (const layer of run.layers) if (layer.shown) painters[layer.kind](layer, layer.fixed ? 0 : frame);
  labels.reverse().forEach(write);
}
