// Small pictures of single graphs and molecules.

function linksOf({ starts, ends }, graph) {
  return range(starts[graph + 1] - starts[graph]).map((k) => ends.slice(2 * (starts[graph] + k), 2 * (starts[graph] + k + 1)));
}

function shapeHolder({ items, graphs, smiles }, item) {
  const what = smiles ? `the molecule ${smiles[item]}` : `a graph of ${graphs.sizes[item]} nodes`;
  const attributes = { class: "shape", role: "img", "aria-label": `${nameOf(items, item)}: ${what}`, "data-shape": item };
  const holder = element("div", attributes);
  if (smiles || graphs.sizes[item] <= graphs.most) return holder;
  return element("div", {}, holder, element("div", {}, muted(`The ${graphs.most} best-linked of ${number(graphs.sizes[item])} nodes`)));
}

// Places whose distances match the numbers of hops, by stress majorisation.
function placeNodes(n, links) {
  const adjacent = range(n).map(() => []);
  for (const [a, b] of links) { adjacent[a].push(b); adjacent[b].push(a); }
  const hops = range(n).map((start) => {
    const found = new Array(n).fill(-1), queue = [start];
    found[start] = 0;
    for (const node of queue) {
      for (const next of adjacent[node]) if (found[next] < 0) { found[next] = found[node] + 1; queue.push(next); }
    }
    return found;
  });
  const apart = 1 + Math.max(...hops.map((row) => Math.max(...row)));
  const distances = hops.map((row) => row.map((hop) => (hop < 0 ? apart : hop)));
  const farthest = (scores) => scores.indexOf(Math.max(...scores));
  const a = farthest(distances[0]), b = farthest(distances[a]);
  const c = farthest(distances[a].map((d, i) => Math.min(d, distances[b][i])));
  const places = range(n).map((i) => [(distances[a][i] - distances[b][i]) / 2 + Math.cos(i) / 3, distances[c][i] + Math.sin(i) / 3]);
  for (let sweep = 0; sweep < 60 && n > 1; sweep++) {
    places.forEach((place, i) => {
      let x = 0, y = 0, total = 0;
      for (let j = 0; j < n; j++) {
        if (i === j) continue;
        const dx = place[0] - places[j][0], dy = place[1] - places[j][1], d = distances[i][j];
        const stretch = d / (Math.sqrt(dx * dx + dy * dy) || 1), weight = 1 / (d * d);
        x += weight * (places[j][0] + stretch * dx);
        y += weight * (places[j][1] + stretch * dy);
        total += weight;
      }
      places[i] = [x / total, y / total];
    });
  }
  return places;
}

function drawGraph(holder, graphs, graph) {
  const n = Math.min(graphs.sizes[graph], graphs.most), links = linksOf(graphs, graph);
  if (!n) return;
  const colourOf = (node) => graphs.colours[graphs.kinds[graphs.firstNodes[graph] + node]];
  echarts.init(holder, null, { renderer: "svg" }).setOption({
    animation: false,
    series: {
      type: "graph", layout: "none", silent: true, preserveAspect: true, left: 8, right: 8, top: 8, bottom: 8,
      symbolSize: Math.max(3, Math.min(9, 36 / Math.sqrt(n))), lineStyle: { color: "#66717c", opacity: 0.7 },
      data: placeNodes(n, links).map(([x, y], node) => ({ x: 100 * x, y: 100 * y, itemStyle: { color: colourOf(node) } })),
      links: links.map(([source, target]) => ({ source, target })),
    },
  });
}

function drawMolecule(holder, smiles) {
  const picture = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  holder.append(picture);
  const drawer = new SmilesDrawer.SvgDrawer({ compactDrawing: false, padding: 4 });
  SmilesDrawer.parse(smiles, (tree) => drawer.draw(tree, picture, "light"), () => holder.replaceChildren(smiles));
  Object.assign(picture.style, { width: "100%", height: "100%" });
}

function drawShapes(panel, { graphs, smiles }) {
  for (const holder of panel.querySelectorAll("[data-shape]")) {
    if (smiles) drawMolecule(holder, smiles[holder.dataset.shape]);
    else drawGraph(holder, graphs, Number(holder.dataset.shape));
  }
  if (graphs?.kind) {
    const entries = graphs.legend.map((text, kind) => element("span", {}, swatch({ background: graphs.colours[kind] }), text));
    panel.append(element("div", { class: "legend" }, muted(graphs.kind), ...entries));
  }
}

function clearShapes(panel) {
  for (const holder of panel.querySelectorAll("[data-shape]")) echarts.getInstanceByDom(holder)?.dispose();
}
