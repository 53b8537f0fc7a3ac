// Unpack each chapter's data, and join its pictures, tables and search box to one selection.

async function unpack(text) {
  const letters = atob(text), bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const { compare } = new Intl.Collator("en", { numeric: true });
  body.append(...[...body.rows].sort((...rows) => {
    const [a, b] = rows.map((row) => row.cells[heading.cellIndex]);
    if (!a.textContent || !b.textContent) return !a.textContent - !b.textContent;
    return sign * ("value" in a.dataset ? a.dataset.value - b.dataset.value : compare(a.textContent, b.textContent));
  }));
}

function drawCurve(holder, { x, lines, xTitle, yTitle }) {
  const axis = { type: "value", nameLocation: "middle", scale: true, axisLabel: { hideOverlap: true } };
  chartIn(holder).setOption({
    animation: false,
    legend: { show: Object.keys(lines).length > 1, top: 0 },
    grid: { left: 10, right: 16, top: 30, bottom: 10 },
    xAxis: { ...axis, name: xTitle, nameGap: 28, min: "dataMin", max: "dataMax" },
    yAxis: { ...axis, name: yTitle, nameGap: 40 },
    series: Object.entries(lines).map(([name, y]) => ({ type: "line", name, showSymbol: false, data: x.map((at, k) => [at, y[k]]) })),
  });
}

function explore(chapter, data) {
  const { items, network, tracks } = data;
  const [tabs, panel, stage] = [".tabs", ".detail", ".stage"].map((name) => chapter.querySelector(name));
  const hint = panel.firstElementChild;
  const state = { view: 0, item: null, route: null, colouring: 0, only: null, part: 0, flow: 0, evidence: 0 };
  const views = [
    tracks && trackView(tracks, items, state), network && networkView(network, state), items && mapView(items, state),
  ].filter(Boolean);

  state.set = (changes, isSought = false) => {
    if (network && changes.item != null && !("flow" in changes)) {
      state.flow = Math.max(0, network.flows.findIndex(({ item }) => item === changes.item));
    }
    Object.assign(state, changes);
    views.forEach(({ root }, view) => {
      root.hidden = view !== state.view;
      tabs.children[view].setAttribute("aria-pressed", view === state.view);
    });
    views[state.view].draw(isSought);
    clearShapes(panel);
    panel.replaceChildren();
    if (state.route) showRoute(panel, network, state);
    else if (state.item !== null) showItem(panel, data, state.item);
    else panel.append(hint);
  };
  // For a choice that was made outside the picture, which must then be brought into view.
  state.choose = (changes) => state.set({ only: null, ...changes }, true);

  tabs.append(...views.map(({ title }, view) => button(title, { onclick: () => state.set({ view }, true) })));
  tabs.hidden = views.length < 2;
  tabs.after(...views.map(({ root }) => root));
  enableSearch(chapter.querySelector(".search"), data);
  chapter.addEventListener("click", ({ target }) => {
    const { item, route } = target.closest("[data-item], [data-route]")?.dataset ?? {};
    if (!item && !route) return;
    // Tables of routes describe the sum of the flows.
    const flow = target.closest("table") ? { flow: 0, item: null } : {};
    state.choose(item ? { item: Number(item), route: null } : { route: route.split(" ").map(Number), view: 0, ...flow });
    panel.focus({ preventScroll: true });
    (panel.offsetTop > stage.offsetTop ? panel.querySelector("h3") : stage).scrollIntoView({ block: panel.offsetTop > stage.offsetTop ? "center" : "nearest" });
  });
  state.set({});
}

document.addEventListener("click", (event) => {
  const heading = event.target.closest("th"), link = event.target.closest("a[href^='#']");
  if (heading) sortBy(heading);
  if (link) {
    // In a notebook's frame, following the link would load the notebook.
    event.preventDefault();
    const section = document.getElementById(link.getAttribute("href").slice(1));
    section.tabIndex = -1;
    section.focus({ preventScroll: true });
    section.scrollIntoView();
  }
});

for (const chapter of document.querySelectorAll(".chapter")) {
  unpack(chapter.querySelector("script").textContent).then((data) => {
    if (data.items || data.network) explore(chapter, data);
    chapter.querySelectorAll(".curve").forEach((holder, k) => drawCurve(holder, data.curves[k]));
    chapter.dataset.ready = Math.round(performance.now());
  });
}
