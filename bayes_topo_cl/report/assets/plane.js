// A picture on two axes of one scale, which can be zoomed, moved and pointed at.

function boundsOf(x, y, rows = range(x.length)) {
  const bounds = [[Infinity, -Infinity], [Infinity, -Infinity]];
  for (const row of rows) {
    [x[row], y[row]].forEach((value, axis) => {
      if (value < bounds[axis][0]) bounds[axis][0] = value;
      if (value > bounds[axis][1]) bounds[axis][1] = value;
    });
  }
  return bounds;
}

class Plane {
  // `squeeze` is the length of a unit of x in units of y. `find(distance, reach)` returns
  // the {text, choose} of what is nearest to the pointer, if anything is within reach.
  constructor(holder, { bounds, squeeze = 1, axes = null, find }) {
    Object.assign(this, { bounds, squeeze, axes, find });
    this.margin = axes ? { left: 62, right: 10, top: 10, bottom: 44 } : { left: 0, right: 0, top: 0, bottom: 0 };
    this.surface = element("div", { class: "plane", role: "img", tabindex: 0 });
    this.tip = element("div", { class: "tip", hidden: "" });
    const zoom = element("div", { class: "zoom" },
      button("+", { "aria-label": "Zoom in", onclick: () => this.move(0.5) }),
      button("−", { "aria-label": "Zoom out", onclick: () => this.move(2) }),
      button("↺", { "aria-label": "Show everything", onclick: () => this.move(Infinity) }));
    holder.append(this.surface, zoom, this.tip);
    this.chart = chartIn(this.surface, () => this.layOut());
    this.layOut();
    this.listen();
  }

  layOut() {
    const { left, right, top, bottom } = this.margin;
    this.pixels = [this.chart.getWidth() - left - right, this.chart.getHeight() - top - bottom];
    const units = [this.squeeze, 1];
    const perPixel = 1.12 * Math.max(...this.bounds.map(([a, b], k) => (b - a) * units[k] / this.pixels[k])) || 0.01;
    this.whole = this.bounds.map(([a, b], k) => {
      const half = perPixel * this.pixels[k] / units[k] / 2;
      return [(a + b) / 2 - half, (a + b) / 2 + half];
    });
    const [xAxis, yAxis] = this.whole.map(([min, max], k) => ({
      type: "value", min, max, show: Boolean(this.axes), name: this.axes?.[k],
      nameLocation: "middle", nameGap: k ? 48 : 26, axisLine: { onZero: false },
      axisLabel: {
        showMinLabel: false, showMaxLabel: false, hideOverlap: true,
        formatter: (degrees) => `${+(degrees > 180 ? degrees - 360 : degrees).toFixed(5)}°`,
      },
    }));
    const dataZoom = ["xAxisIndex", "yAxisIndex"].map((axis) => ({ type: "inside", [axis]: 0, filterMode: "none" }));
    this.chart.setOption({ animation: false, grid: { ...this.margin, outerBoundsMode: "none" }, xAxis, yAxis, dataZoom });
    this.windows ??= [[0, 100], [0, 100]];
  }

  listen() {
    const { surface, chart, tip } = this;
    chart.on("datazoom", ({ batch }) => {
      // A gesture reports both axes, in their order.
      if (batch?.length === 2) this.windows = batch.map(({ start, end }) => [start, end]);
    });
    // The page keeps its scrolling: the wheel needs Ctrl, and one finger moves only a zoomed picture.
    const keepForPage = (type, test) =>
      surface.addEventListener(type, (event) => test(event) && event.stopPropagation(), { capture: true, passive: true });
    for (const type of ["wheel", "mousewheel"]) keepForPage(type, (event) => !event.ctrlKey && !event.metaKey);
    keepForPage("touchmove", (event) => event.touches.length === 1 && this.windows[0][1] - this.windows[0][0] > 99);

    let pressed;
    surface.addEventListener("pointerdown", (event) => { pressed = event; });
    surface.addEventListener("pointerup", (event) => {
      if (pressed && Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY) < 6) {
        this.nearest(event, event.pointerType === "touch" ? 28 : 14)?.choose();
      }
    });
    surface.addEventListener("pointermove", (event) => {
      const found = event.pointerType === "mouse" && !event.buttons && this.nearest(event, 14);
      tip.hidden = !found;
      if (!found) return;
      tip.textContent = found.text;
      tip.style.left = `${Math.max(0, Math.min(event.offsetX + 12, surface.clientWidth - 256))}px`;
      tip.style.top = `${event.offsetY + 16}px`;
    });
    surface.addEventListener("pointerleave", () => { tip.hidden = true; });
    const keys = {
      "+": [0.5], "=": [0.5], "-": [2], ArrowLeft: [1, -1, 0], ArrowRight: [1, 1, 0], ArrowUp: [1, 0, 1], ArrowDown: [1, 0, -1],
    };
    surface.addEventListener("keydown", (event) => {
      if (!Object.hasOwn(keys, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      this.move(...keys[event.key]);
    });
  }

  nearest(event, reach) {
    const box = this.surface.getBoundingClientRect();
    const at = [event.clientX - box.left, event.clientY - box.top];
    const [px, py] = this.chart.convertFromPixel("grid", at);
    const [qx, qy] = this.chart.convertFromPixel("grid", [at[0] + 1, at[1] + 1]);
    const [sx, sy] = [1 / (qx - px), 1 / (qy - py)];
    // Pixels from the pointer to a point, or to the segment between two.
    return this.find((x0, y0, x1 = x0, y1 = y0) => {
      const ax = (x0 - px) * sx, ay = (y0 - py) * sy, dx = (x1 - x0) * sx, dy = (y1 - y0) * sy;
      const t = Math.max(0, Math.min(1, -(ax * dx + ay * dy) / (dx * dx + dy * dy) || 0));
      return Math.sqrt((ax + t * dx) ** 2 + (ay + t * dy) ** 2);
    }, reach);
  }

  look(centres, width) {
    const half = Math.min(50, Math.max(width / 2, 0.002));
    this.windows = centres.map((centre) => Math.max(half, Math.min(100 - half, centre))).map((c) => [c - half, c + half]);
    this.chart.dispatchAction({
      type: "dataZoom", batch: this.windows.map(([start, end], dataZoomIndex) => ({ dataZoomIndex, start, end })),
    });
  }

  move(factor, ...steps) {
    const width = this.windows[0][1] - this.windows[0][0];
    this.look(this.windows.map(([a, b], k) => (a + b) / 2 + (steps[k] ?? 0) * width / 5), width * factor);
  }

  // Bring `bounds` into view, no closer than `least` percent of the whole.
  focus(bounds, least) {
    const shares = bounds.map((ends, k) => ends.map((end) => 100 * (end - this.whole[k][0]) / (this.whole[k][1] - this.whole[k][0])));
    const width = Math.max(least, ...shares.map(([a, b]) => 1.6 * (b - a)));
    if (Number.isFinite(shares[0][0])) this.look(shares.map(([a, b]) => (a + b) / 2), width);
  }

  draw(series, description) {
    this.surface.setAttribute("aria-label", description);
    const still = { silent: true, progressive: 0, clip: true, zlevel: 0 };
    this.chart.setOption({ series: series.map((one) => ({ ...still, ...one })) }, { replaceMerge: "series" });
  }
}

// The one of `n` things at the least `distanceOf`, or -1 if none is within reach.
function closest(n, distanceOf, reach) {
  let best = -1;
  for (let i = 0; i < n; i++) {
    const distance = distanceOf(i);
    if (distance < reach) [best, reach] = [i, distance];
  }
  return best;
}

const dots = (data, symbolSize, itemStyle, more) => ({ type: "scatter", data, symbolSize, itemStyle, ...more });
const strokes = (paths, lineStyle, more) => ({
  type: "lines", coordinateSystem: "cartesian2d", polyline: true,
  data: paths.map((coords) => ({ coords })), lineStyle: { opacity: 1, cap: "round", join: "round", ...lineStyle }, ...more,
});
const caption = (textOf) => ({
  show: true, position: "top", color: INK, fontSize: 11, textBorderColor: "#fff", textBorderWidth: 3,
  width: 150, overflow: "truncate", formatter: ({ dataIndex }) => textOf(dataIndex).replace(/\s+/g, " "),
});

// What every picture has: controls, the plane, a legend, and a text on how to read it.
function figureFor(title, text) {
  const parts = {
    controls: element("div", { class: "controls" }),
    frame: element("div", { class: "frame" }),
    legend: element("div", { class: "legend" }),
  };
  const help = " Zoom with the buttons, two fingers, or Ctrl and the wheel.";
  const root = element("figure", {}, ...Object.values(parts), element("figcaption", { class: "muted" }, text + help));
  return { title, root, ...parts };
}
