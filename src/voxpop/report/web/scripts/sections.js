// The page's own controls, and the view that the address names.

const CHOOSERS = {
  why(aspect) {
    for (const each of byId("why").querySelectorAll("article")) {
      each.classList.toggle("chosen", each.dataset.aspect === aspect);
    }
  },
  trends: drawTrend,
};
const choosers = document.querySelectorAll("select[data-view]");

function follow() {
  const view = readAddress();
  if (view.view === "quotes") return showPanel(view);
  panel.close();
  for (const chooser of choosers) {
    const name = chooser.dataset.view;
    if ([...chooser.options].some((option) => option.value === view[name])) {
      CHOOSERS[name]((chooser.value = view[name]));
      byId(name).scrollIntoView();
      chooser.focus({ preventScroll: true });
    }
  }
}

for (const chooser of choosers) {
  const choose = () => CHOOSERS[chooser.dataset.view](chooser.value);
  chooser.addEventListener("change", () => {
    history.replaceState(null, "", addressOf({ [chooser.dataset.view]: chooser.value }));
    choose();
  });
  choose();
}

byId("all-aspects")?.addEventListener("click", ({ target }) => {
  target.ariaExpanded = byId("overview").classList.toggle("expanded");
});

// A grid is one stop for the Tab key, and the arrow keys move inside it.
const STEPS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
for (const grid of document.querySelectorAll(".grid")) {
  grid.querySelectorAll("a").forEach((link, at) => (link.tabIndex = at ? -1 : 0));
  grid.addEventListener("keydown", (event) => {
    const step = STEPS[event.key];
    if (!step || event.altKey || event.metaKey) return;
    event.preventDefault();
    for (let cell = event.target.closest("td"); cell; ) {
      cell = grid.rows[cell.parentElement.rowIndex + step[0]]?.cells[cell.cellIndex + step[1]];
      const link = cell?.querySelector("a");
      if (link) {
        [event.target.tabIndex, link.tabIndex] = [-1, 0];
        return link.focus();
      }
    }
  });
}

addEventListener("hashchange", follow);
// A link to the view that the address already names changes nothing, and so would do nothing.
addEventListener("click", ({ target }) => target.closest("a")?.hash === location.hash && follow());
follow();
