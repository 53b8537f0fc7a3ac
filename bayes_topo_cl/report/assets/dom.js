// Elements and numbers. Text enters the page only as text nodes, never as markup.

const INK = "#1d2329";
const ALERT = "#c1121f";

function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made.addEventListener(name.slice(2), value);
    else made.setAttribute(name, value);
  }
  made.append(...children.filter((child) => child != null));
  return made;
}

const button = (text, attributes) => element("button", { type: "button", ...attributes }, text);
const muted = (text) => element("span", { class: "muted" }, text);
const range = (n) => Array.from({ length: n }, (_, i) => i);
const percent = (share) => `${Math.round(100 * share)}%`;

function number(value) {
  const size = Math.abs(value);
  if (size && (size < 1e-4 || size >= 1e12)) return value.toExponential(2);
  return value.toLocaleString("en", size >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 });
}

function menu(title, choices, onchange) {
  const select = element("select", { "aria-label": title, onchange: () => onchange(select.selectedIndex) });
  for (const choice of choices) select.append(element("option", {}, choice));
  return { select, label: element("label", {}, `${title} `, select) };
}

function swatch(style, kind = "") {
  const made = element("span", { class: `swatch ${kind}` });
  Object.assign(made.style, style);
  return made;
}

function factList(pairs) {
  const rows = pairs.flatMap(([title, text]) => [element("dt", {}, title), element("dd", {}, text)]);
  return element("dl", {}, ...rows);
}

// The chart of `holder`, which follows its size.
function chartIn(holder, onresize = () => {}) {
  const chart = echarts.init(holder);
  new ResizeObserver(() => {
    const { clientWidth: width, clientHeight: height } = holder;
    if (!width || chart.isDisposed() || (width === chart.getWidth() && height === chart.getHeight())) return;
    chart.resize({ width, height });
    onresize();
  }).observe(holder);
  return chart;
}
