// The panel of quotes: its filters, its list, and the way to a whole document and back.

const PAGE = 25;
const [panel, filters] = [byId("panel"), byId("filters")];
let listed = { address: null, entries: [], view: {} };

function entryItem(entry) {
  const { opinions, aspects } = evidence();
  const [best] = entry;
  const shown = entry.slice(0, 3).sort((a, b) => opinions.start[a] - opinions.start[b]);
  const quotes = [...new Map(shown.map((at) => [quoteOf(at), at])).values()].map((at) => {
    const passage = opinions.passage[at];
    const [first, start, end, last] = ["quoteStart", "start", "end", "quoteEnd"].map((edge) => opinions[edge][at]);
    const parts = first === start && end === last
      ? [quoteOf(at)]
      : [textOf(passage, first, start), element("b", {}, textOf(passage, start, end)), textOf(passage, end, last)];
    const link = element("a", { href: addressOf({ ...listed.view, quote: at }) }, ...parts);
    return element("blockquote", { className: sideName(opinions.side[at]) }, link);
  });
  const vote = sideName(opinions.vote[best]);
  const label = element("span", { className: `key ${vote}` }, `${aspects[opinions.aspect[best]]}: ${vote}`);
  const further = entry.length > 3 && ` · ${entry.length - 3} more inside`;
  const caption = element("p", { className: "muted" }, label, ` · ${captionOf(opinions.passage[best])}`, further);
  return element("li", {}, ...quotes, caption);
}

function listMore() {
  const list = byId("quotes");
  const items = listed.entries.slice(list.children.length, list.children.length + PAGE).map(entryItem);
  list.append(...items);
  byId("more").hidden = list.children.length >= listed.entries.length;
  return items;
}

function tallyOf(view, found) {
  const { complete, noun } = evidence();
  const unit = view.aspect ? noun : "vote";
  const all = complete ? found : fullCount(view);
  if (all === found) return counted(found, unit);
  if (all === undefined) return `${counted(found, unit)} in this page's sample; opinions.parquet has them all`;
  return `A sample: ${found.toLocaleString("en")} of ${counted(all, unit)}`;
}

function listQuotes(view) {
  listed = { address: addressOf(view), entries: select(view), view };
  for (const field of filters.elements) {
    if (field.value !== (view[field.name] ?? "")) field.value = view[field.name] ?? "";
  }
  const removable = (label, without) =>
    element("a", { className: "chip", href: addressOf({ ...view, ...without }), ariaLabel: `Remove: ${label}` }, `${label} ✕`);
  const periods = evidence().grids.find((grid) => grid.key === "period")?.labels ?? [];
  const chips = [
    view.point && removable(`“${view.point}”`, { point: "", of: "" }),
    view.since && removable(`From ${periods[view.since]} on`, { since: "" }),
  ];
  byId("narrowed").replaceChildren(...chips.filter(Boolean));
  byId("tally").textContent = tallyOf(view, listed.entries.length);
  byId("download").disabled = !listed.entries.length;
  byId("quotes").replaceChildren();
  listMore();
}

function showPanel({ quote, ...view }) {
  const inside = evidence().opinions.passage[Number(quote)] !== undefined;
  const returning = !inside && byId("quotes-view").hidden && panel.open;
  if (listed.address !== addressOf(view)) listQuotes(view);
  byId("quotes-view").hidden = inside;
  byId("document-view").hidden = byId("back").hidden = !inside;
  byId("panel-title").textContent = "Quotes";
  if (!panel.open) panel.showModal();
  if (inside) {
    showDocument(Number(quote));
    Object.assign(byId("back"), { href: listed.address }).focus();
    panel.querySelector(".chosen")?.scrollIntoView({ block: "center" });
    listed.opened = addressOf({ ...view, quote });
  } else if (returning) {
    [...byId("quotes").querySelectorAll("a")].find((link) => link.hash === listed.opened)?.focus();
  }
}

filters.addEventListener("input", ({ target }) => {
  const view = { ...listed.view, [target.name]: target.value };
  if (target.name === "aspect") view.point = view.of = "";
  history.replaceState(null, "", addressOf(view));
  listQuotes(view);
});
filters.addEventListener("submit", (event) => event.preventDefault());
byId("more").addEventListener("click", () => listMore()[0].querySelector("a").focus());
byId("download").addEventListener("click", () => download(listed.entries));
byId("close").addEventListener("click", () => panel.close());
panel.addEventListener("mousedown", (event) => {
  if (event.clientX < panel.getBoundingClientRect().left) panel.close();
});
panel.addEventListener("close", () => {
  if (!panel.open && readAddress().view === "quotes") history.pushState(null, "", "#");
});
