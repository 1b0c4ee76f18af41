// Draw the charts that report/charts.py describes. A point's `customdata` is the address of its quotes.

const charts = JSON.parse(byId("chart-data").textContent);
const waiting = new Map();

// The library takes longer to start than all the rest, so it waits until a chart is about to be seen.
function startCharts() {
  if (window.Plotly || !waiting.size) return;
  document.head.append(Object.assign(document.createElement("script"), { text: byId("chart-library").text }));
  for (const [place, chart] of waiting) draw(place, chart);
}

async function draw(place, chart) {
  if (!window.Plotly) return waiting.set(place, chart);
  const fresh = !place.data;
  await Plotly.react(place, { ...structuredClone(chart), config: { displayModeBar: false, responsive: true } });
  if (fresh) {
    place.on("plotly_click", ({ points }) => {
      Plotly.Fx.unhover(place);
      location.hash = points[0].customdata;
    });
  }
}

const drawTrend = (aspect) => draw(byId("trend-chart"), new Map(charts.trends).get(aspect));

if (charts.impact) draw(byId("impact-chart"), charts.impact);
const nearness = new IntersectionObserver((seen) => seen.some((each) => each.isIntersecting) && startCharts(), { rootMargin: "200px" });
for (const place of document.querySelectorAll(".chart")) nearness.observe(place);
addEventListener("beforeprint", startCharts);
matchMedia("print").addEventListener("change", () => {
  startCharts();
  for (const place of document.querySelectorAll(".chart")) Plotly.relayout(place, { autosize: true });
});
