// The items: their colours, their map, their tracks, and what is known of the chosen one.

const nameOf = (things, i) => things.name?.[i] || things.id[i];
const fullNameOf = (things, i) => (nameOf(things, i) === things.id[i] ? things.id[i] : `${things.name[i]} (${things.id[i]})`);

function neighboursOf(items, item) {
  const k = items.neighbours.length / items.id.length;
  return range(k).map((rank) => [items.neighbours[item * k + rank], items.similarity[item * k + rank] / 1000]);
}

// A picture of all items, in the colours that its menu and legend choose.
function colouredFigure(title, text, items, state, oddSwatch) {
  const figure = figureFor(title, text);
  const colours = menu("Colour by", items.colourings.map((one) => one.title), (colouring) => state.set({ colouring, only: null }));
  figure.controls.append(colours.label);
  let listed;
  figure.classes = () => {
    const { title, codes, legend } = items.colourings[state.colouring];
    colours.select.selectedIndex = state.colouring;
    if (listed !== legend) {
      figure.legend.replaceChildren(...legend.map(({ text, colour }, code) => element(
        "button", { type: "button", onclick: () => state.set({ only: state.only === code ? null : code }) },
        swatch({ background: colour }), text)));
      if (items.odd.length) figure.legend.append(element("span", {}, oddSwatch, "unusual"));
      listed = legend;
    }
    figure.legend.querySelectorAll("button").forEach((one, code) => one.setAttribute("aria-pressed", code === state.only));
    const classes = legend.map((entry, code) => ({ ...entry, rows: [], isFaint: state.only !== null && code !== state.only }));
    codes.forEach((code, row) => classes[code].rows.push(row));
    const counts = classes.map(({ text, rows }) => `${text}: ${rows.length}`).join("; ");
    // The last class is that of the rest, and lies underneath.
    return { classes: classes.reverse(), description: `${figure.title} of ${number(codes.length)} ${items.noun}, by ${title}. ${counts}.` };
  };
  figure.pointAt = (item) => item >= 0 && { text: fullNameOf(items, item), choose: () => state.set({ item, route: null }) };
  figure.isShown = (item) => state.only === null || items.colourings[state.colouring].codes[item] === state.only;
  return figure;
}

function cloudOf(items, item) {
  const n = items.cloud.length / items.id.length / 2;
  return range(n).map((draw) => [items.x, items.y].map((axis, k) => axis[item] + items.cloud[2 * (item * n + draw) + k]));
}

function mapView(items, state) {
  const { x, y } = items;
  const text = `Similar ${items.noun} lie close together; longer distances and the axes mean nothing. Diamonds show ` +
    `where other draws from the posterior put the chosen one, and lines lead to its nearest. ${items.remark}`;
  const figure = colouredFigure("Similarity map", text, items, state, swatch({ color: ALERT }, "ring"));
  const size = Math.max(2, Math.min(10, 260 / Math.sqrt(x.length)));
  const at = (row) => [x[row], y[row]];
  let plane;
  figure.draw = (isSought) => {
    plane ??= new Plane(figure.frame, {
      bounds: boundsOf(x, y),
      find: (distance, reach) => figure.pointAt(closest(x.length, (i) => (figure.isShown(i) ? distance(x[i], y[i]) : reach), reach)) || null,
    });
    const { classes, description } = figure.classes();
    const { item } = state;
    const series = classes.map(({ rows, colour, isFaint }) => {
      const data = new Float32Array(2 * rows.length);
      rows.forEach((row, k) => { data[2 * k] = x[row]; data[2 * k + 1] = y[row]; });
      const opacity = isFaint ? 0.06 : item === null ? 0.85 : 0.55;
      return dots(data, size, { color: colour, opacity }, { dimensions: ["x", "y"], large: true, largeThreshold: 200 });
    });
    series.push(dots(items.odd.slice(0, 100).map(at), size + 6, { color: "transparent", borderColor: ALERT, borderWidth: 1.3 }, { z: 3 }));
    if (item !== null) {
      const near = neighboursOf(items, item).map(([row]) => row);
      series.push(
        strokes(near.map((row) => [at(item), at(row)]), { color: INK, width: 1, opacity: 0.6 }, { z: 4 }),
        dots(cloudOf(items, item), 9, { color: "#ffd23f", borderColor: INK, opacity: 0.95 }, { symbol: "diamond", z: 5 }),
        dots([at(item)], 18, { color: "transparent", borderColor: INK, borderWidth: 3, opacity: 1 }, { label: caption(() => nameOf(items, item)), z: 6 }));
      if (isSought) plane.move(Infinity);
    }
    plane.draw(series, description);
  };
  return figure;
}

function trackView(tracks, items, state) {
  const { starts } = tracks;
  const [x, y] = [tracks.lon, tracks.lat].map((steps) => {
    let sum = 0;
    return Float64Array.from(steps, (step) => (sum += step) / tracks.perDegree);
  });
  const rowsOf = (track) => range(starts[track + 1] - starts[track]).map((k) => starts[track] + k);
  const pathOf = (track) => rowsOf(track).map((row) => [x[row], y[row]]);
  const paths = (rows, lineStyle, z) => {
    // Flat, for speed: each path is its number of points, and then their coordinates.
    const moving = rows.filter((track) => starts[track + 1] - starts[track] > 1);
    const data = Float64Array.from(moving.flatMap((track) => [starts[track + 1] - starts[track], ...pathOf(track).flat()]));
    return strokes([], lineStyle, moving.length ? { data, z, large: moving.length > 2000, largeThreshold: 0 } : {});
  };
  const text = `Every track, on longitude and latitude. The chosen one runs from its ring to its square. ${tracks.remark} ${items.remark}`;
  const figure = colouredFigure("Tracks", text, items, state, swatch({ borderTop: `3px dashed ${ALERT}` }, "stroke"));
  const distanceTo = (distance, track) => {
    let least = Infinity;
    for (let row = starts[track]; row < starts[track + 1]; row++) {
      const before = Math.max(row - 1, starts[track]);
      least = Math.min(least, distance(x[before], y[before], x[row], y[row]));
    }
    return least;
  };
  let plane;
  figure.draw = (isSought) => {
    const bounds = boundsOf(x, y);
    plane ??= new Plane(figure.frame, {
      bounds, squeeze: tracks.squeeze, axes: ["longitude", "latitude"],
      find: (distance, reach) => figure.pointAt(closest(items.id.length, (i) => (figure.isShown(i) ? distanceTo(distance, i) : reach), reach)) || null,
    });
    const { classes, description } = figure.classes();
    const { item } = state;
    const series = classes.flatMap(({ rows, colour, isFaint }) => {
      const opacity = isFaint ? 0.05 : item === null ? 0.7 : 0.22;
      const firsts = rows.filter((track) => starts[track + 1] > starts[track]).flatMap((track) => [x[starts[track]], y[starts[track]]]);
      return [
        paths(rows, { color: colour, width: 1.2, opacity }, 2),
        dots(Float64Array.from(firsts), 3, { color: colour, opacity }, { dimensions: ["x", "y"], large: true, largeThreshold: 200 }),
      ];
    });
    series.push(paths(items.odd.slice(0, 100), { color: ALERT, width: 2, type: [5, 4], opacity: item === null ? 1 : 0.35 }, 3));
    if (item !== null) {
      const near = neighboursOf(items, item).slice(0, 3).map(([row]) => row);
      const path = pathOf(item);
      series.push(
        paths(near, { color: "#e09f00", width: 2 }, 4),
        paths([item], { color: INK, width: 3 }, 5),
        dots(path.slice(0, 1), 11, { color: "#fff", borderColor: INK, borderWidth: 3, opacity: 1 }, { label: caption(() => nameOf(items, item)), z: 6 }),
        dots(path.slice(-1), 10, { color: INK, opacity: 1 }, { symbol: "rect", z: 6 }));
      if (isSought) plane.focus(boundsOf(x, y, rowsOf(item)), 0.5);
    }
    plane.draw(series, description);
  };
  return figure;
}

function showItem(panel, data, item) {
  const { items } = data;
  const spell = { text: String, number, percent };
  const facts = items.facts.filter(({ values }) => values[item] !== null).map(({ title, kind, values }) => [title, spell[kind](values[item])]);
  const hasShapes = Boolean(data.graphs || data.smiles);
  const shape = (row) => (hasShapes ? shapeHolder(data, row) : null);
  const near = neighboursOf(items, item).slice(0, hasShapes ? 6 : undefined).map(([row, similarity]) =>
    element("li", {}, shape(row), button(nameOf(items, row), { "data-item": row }), " ", muted(similarity.toFixed(2))));
  panel.append(element("div", {},
    element("h3", {}, nameOf(items, item)),
    nameOf(items, item) === items.id[item] ? null : muted(`id ${items.id[item]}`),
    shape(item),
    factList(facts),
    near.length ? element("h4", {}, "Most similar") : null,
    element("ol", hasShapes ? { class: "gallery" } : {}, ...near)));
  if (hasShapes) drawShapes(panel, data);
}
