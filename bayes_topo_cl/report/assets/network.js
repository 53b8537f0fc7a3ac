// A flow on its network: whole or by part, summed or one at a time.

const PARTS = ["total", "gradient", "curl", "harmonic"];
const SHADES = ["#b4c6d6", "#7fb0d4", "#3f8fc5", "#1761a5", "#08306b"];
const FILLED_SHADES = ["#e6c9a3", "#e8ae68", "#dd8a2e", "#b96509", "#7d4300"];

function flowOn(network, state) {
  const { total, gradient, curl } = network.flows[state.flow];
  const floor = 1e-4 * total.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  // The parts are rounded, so a tiny remainder is no flow.
  const rest = () => total.map((value, e) => value - gradient[e] - curl[e]).map((value) => (Math.abs(value) > floor ? value : 0));
  return [total, gradient, curl][state.part] ?? rest();
}

function networkControls(network, state) {
  const menus = { part: menu("Part", PARTS, (part) => state.set({ part })) };
  if (network.flows.length > 1) {
    menus.flow = menu("Flow", network.flows.map(({ title }) => title), (flow) => state.set({ flow, item: network.flows[flow].item }));
  }
  if (network.flows.some(({ filled }) => filled.length)) {
    menus.evidence = menu("Edges", ["all", "measured", "filled"], (evidence) => state.set({ evidence }));
  }
  if (network.loops.length) {
    const titles = ["none", ...network.loops.map(({ title }) => title)];
    menus.loop = menu("Loop", titles, (loop) => state.choose({ route: network.loops[loop - 1]?.route ?? null }));
  }
  return menus;
}

function networkView(network, state) {
  const { x, y, tails, heads, squeeze } = network;
  const figure = figureFor("Network", `Arrows point with the net flow, and wider lines carry more. ${network.remark}`);
  const menus = networkControls(network, state);
  figure.controls.append(...Object.values(menus).map(({ label }) => label));
  const at = (node) => [x[node], y[node]];
  const arrow = (from, to, symbolSize) => ({
    value: [0.42 * x[from] + 0.58 * x[to], 0.42 * y[from] + 0.58 * y[to]], symbolSize: [symbolSize, 1.25 * symbolSize],
    symbolRotate: Math.atan2(y[to] - y[from], squeeze * (x[to] - x[from])) * 180 / Math.PI - 90,
  });
  const arrows = (data, color, z) => dots(data, 8, { color, opacity: 1 }, { symbol: "triangle", z });
  const scale = Math.max(0.45, Math.min(1.3, 16 / Math.sqrt(tails.length)));
  const widthOf = (level) => scale * [1, 2, 3.2, 4.6, 6.4][level];
  const endsOfAll = (edges) => edges.flatMap((e) => [tails[e], heads[e]]);
  let plane, values, visible;
  figure.controls.append(button("Zoom to the busiest", {
    class: "action", onclick: () => plane.focus(boundsOf(x, y, endsOfAll(visible.slice(0, 10))), 1),
  }));

  function find(distance, reach) {
    const node = closest(x.length, (i) => distance(x[i], y[i]), reach * 0.7);
    if (node >= 0) return { text: fullNameOf(network, node), choose: () => state.set({ route: [node] }) };
    const e = visible[closest(visible.length, (k) => distance(x[tails[visible[k]]], y[tails[visible[k]]], x[heads[visible[k]]], y[heads[visible[k]]]), reach)];
    if (e === undefined) return null;
    const route = endsOf(network, e, values);
    return { text: `${routeName(network, route)}: ${number(Math.abs(values[e]))}`, choose: () => state.set({ route }) };
  }

  figure.draw = (isSought) => {
    plane ??= new Plane(figure.frame, { bounds: boundsOf(x, y), squeeze, find });
    const loop = 1 + network.loops.findIndex(({ route }) => String(route) === String(state.route));
    for (const [name, { select }] of Object.entries(menus)) select.selectedIndex = name === "loop" ? loop : state[name];
    values = flowOn(network, state);
    const filled = new Set(network.flows[state.flow].filled), size = (e) => Math.abs(values[e]);
    const byStrength = range(tails.length).sort((a, b) => size(b) - size(a));
    visible = byStrength.filter((e) => !state.evidence || filled.has(e) === (state.evidence === 2));
    const most = size(byStrength[0]);
    const levelOf = (e) => Math.min(4, Math.floor(5 * Math.sqrt(size(e) / most)));
    const lineOf = (e) => [at(tails[e]), at(heads[e])];
    const withArrow = new Set(visible.slice(0, tails.length > 3 * x.length ? 150 : 500));
    const opacity = state.route?.length > 1 ? 0.45 : 1;

    const series = [strokes(visible.filter((e) => !size(e)).map(lineOf), { color: "#dde2e7", width: 0.7 }, { z: 1 })];
    for (const level of range(5)) {
      for (const [shades, isFilled] of [[SHADES, false], [FILLED_SHADES, true]]) {
        const edges = visible.filter((e) => size(e) && levelOf(e) === level && filled.has(e) === isFilled);
        const tips = edges.filter((e) => withArrow.has(e)).map((e) => arrow(...endsOf(network, e, values), 4 + 1.5 * widthOf(level)));
        const style = { color: shades[level], width: widthOf(level), opacity, cap: "butt", type: isFilled ? [6, 2] : "solid" };
        series.push(strokes(edges.map(lineOf), style, { z: 2 + level }), arrows(tips, shades[level], 2 + level));
      }
    }
    const named = network.byTraffic;
    const label = { ...caption((k) => nameOf(network, named[k])), minMargin: x.length > 50 ? 14 : 0 };
    series.push(dots(named.map(at), x.length > 150 ? 3 : 6, { color: INK, opacity: 0.9 }, { label, labelLayout: { hideOverlap: true }, z: 8 }));
    const { route } = state;
    if (route) {
      const steps = route.slice(1).map((node, k) => arrow(route[k], node, 11)), stops = [...new Set(route)];
      series.push(
        strokes(steps.length ? [route.map(at)] : [], { color: ALERT, width: 3.5 }, { z: 9 }), arrows(steps, ALERT, 9),
        dots(stops.map(at), 9, { color: ALERT, opacity: 1 }, {
          label: { ...caption((k) => nameOf(network, stops[k])), color: ALERT, fontWeight: "bold" }, labelLayout: { hideOverlap: true }, z: 10,
        }));
      const beside = byStrength.filter((e) => !steps.length && (tails[e] === route[0] || heads[e] === route[0])).slice(0, 5);
      if (isSought) plane.focus(boundsOf(x, y, [...route, ...endsOfAll(beside)]), 4);
    }

    const key = (style, text) => element("span", {}, swatch({ borderTop: style }, "stroke"), text);
    const levels = range(5).map((level) => key(`${Math.ceil(widthOf(level))}px solid ${SHADES[level]}`, `up to ${number(most * ((level + 1) / 5) ** 2)}`));
    figure.legend.replaceChildren(...(most ? levels : [`This flow has no ${PARTS[state.part]} part.`]));
    if (filled.size) figure.legend.append(key(`3px dashed ${FILLED_SHADES[2]}`, "filled in, not measured"));
    const strongest = visible.slice(0, 3).filter(size).map((e) => `${routeName(network, endsOf(network, e, values))}, ${number(size(e))}`);
    plane.draw(series, `${network.flows[state.flow].title}, ${PARTS[state.part]}, on ${visible.length} edges. Strongest: ${strongest.join("; ") || "none"}.`);
  };
  return figure;
}

const endsOf = ({ tails, heads }, e, values) => (values[e] < 0 ? [heads[e], tails[e]] : [tails[e], heads[e]]);
const routeName = (network, route) => route.map((node) => nameOf(network, node)).join(" → ");

// The edges along a route, or the strongest at a single node.
function showRoute(panel, network, state) {
  const { route } = state, { tails, heads } = network, values = flowOn(network, state);
  const filled = new Set(network.flows[state.flow].filled), all = range(tails.length);
  const joining = (a, b) => all.find((e) => (tails[e] === a && heads[e] === b) || (tails[e] === b && heads[e] === a));
  const edges = route.length > 1
    ? route.slice(1).map((node, k) => joining(route[k], node)).filter((e) => e !== undefined)
    : all.filter((e) => tails[e] === route[0] || heads[e] === route[0]).sort((a, b) => Math.abs(values[b]) - Math.abs(values[a]));
  const rows = edges.slice(0, 12).map((e) => {
    const ends = endsOf(network, e, values);
    return element("li", {}, button(routeName(network, ends), { "data-route": ends.join(" ") }),
      muted(number(Math.abs(values[e])) + (filled.has(e) ? ", filled" : "")));
  });
  const isNode = route.length === 1;
  const title = isNode ? fullNameOf(network, route[0]) : route.length > 5 ? `A loop of ${route.length - 1} edges` : routeName(network, route);
  const shown = `${network.flows[state.flow].title}, ${PARTS[state.part]}${edges.length > 12 ? `: 12 of ${edges.length} edges` : ""}`;
  panel.append(element("div", {},
    element("h3", {}, title),
    isNode ? factList(network.facts.map(({ title, values }) => [title, number(values[route[0]])])) : null,
    element("h4", {}, shown), element("ol", {}, ...rows)));
}
