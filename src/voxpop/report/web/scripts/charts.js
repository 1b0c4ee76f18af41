// Draw the charts that report/charts.py describes. A point's `customdata` is the address of its quotes.

const charts = JSON.parse(byId("chart-data").textContent);

async function draw(place, chart) {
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
matchMedia("print").addEventListener("change", () => {
  for (const place of document.querySelectorAll(".chart")) Plotly.relayout(place, { autosize: true });
});
