// The search box: exact matches first, then those that start with the text, then the rest.

const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function enableSearch(box, { items, network }) {
  const input = box.querySelector("input"), list = box.querySelector("ul");
  const kinds = [[items, "data-item"], [network, "data-route"]].filter(([things]) => things);
  let entries;

  function search() {
    entries ??= kinds.flatMap(([things, attribute]) => things.id.map((id, i) =>
      ({ things, attribute, i, id: plain(id), name: plain(things.name?.[i] ?? "") })));
    const typed = input.value.trim(), sought = plain(typed), ranks = [[], [], [], []];
    for (const entry of sought ? entries : []) {
      const { id, name } = entry;
      if (!id.includes(sought) && !name.includes(sought)) continue;
      const isSpeltSo = entry.things.id[entry.i] === typed;
      ranks[isSpeltSo ? 0 : id === sought || name === sought ? 1 : id.startsWith(sought) || name.startsWith(sought) ? 2 : 3].push(entry);
    }
    const found = ranks.flat();
    list.replaceChildren(...found.slice(0, 8).map(({ things, attribute, i }) =>
      element("li", {}, button(fullNameOf(things, i), { [attribute]: i }))));
    if (found.length > 8) list.append(element("li", { class: "muted" }, `and ${number(found.length - 8)} more`));
    if (sought && !found.length) list.append(element("li", { class: "muted" }, `Nothing matches. ${items?.remark ?? ""}`));
  }

  input.addEventListener("input", search);
  document.addEventListener("click", ({ target }) => target !== input && list.replaceChildren());
  box.addEventListener("keydown", (event) => {
    const stops = [input, ...list.querySelectorAll("button")], step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Enter" && event.target === input) stops[1]?.click();
    else if (event.key === "Escape") { list.replaceChildren(); input.focus(); }
    else if (step) stops[stops.indexOf(event.target) + step]?.focus();
    else return;
    event.preventDefault();
  });
}
