/** Draws abuse over time. Only numbers and dates reach Plotly, which would read markup in a name or title. */

/** @typedef {{first: string, last: string, counts: Record<string, number>, url: string}} Bar */

const TOPICS = ["other", "politics", "religion"];
const DAY_MILLISECONDS = 86_400_000;

const chart = /** @type {HTMLElement} */ (document.getElementById("chart"));
const bars = /** @type {Bar[]} */ (JSON.parse(chart.dataset.bars ?? "[]"));
const days = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeZone: "UTC" });

/** @param {string} name */
const colour = (name) => getComputedStyle(chart).getPropertyValue(`--${name}`);

function draw() {
  const barLength = Date.parse(bars[0].last) - Date.parse(bars[0].first) + DAY_MILLISECONDS;
  const highest = Math.max(...bars.map((bar) => TOPICS.reduce((sum, topic) => sum + bar.counts[topic], 0)));
  /** @type {Partial<Plotly.PlotData>[]} */
  const traces = TOPICS.map((topic) => ({
    type: "bar",
    name: topic[0].toUpperCase() + topic.slice(1),
    x: bars.map((bar) => bar.first),
    y: bars.map((bar) => bar.counts[topic]),
    width: barLength * 0.75,
    customdata: bars.map((bar) => days.formatRange(Date.parse(bar.first), Date.parse(bar.last))),
    hovertemplate: `%{customdata}<br>%{y:,} on ${topic === "other" ? "other topics" : topic}<extra></extra>`,
    marker: { color: colour(topic), line: { width: 0 } },
  }));
  /** @type {Partial<Plotly.Layout>} */
  const layout = {
    barmode: "stack",
    margin: { t: 30, r: 12, b: 36, l: 12 },
    font: { family: getComputedStyle(chart).fontFamily, color: colour("muted") },
    paper_bgcolor: "transparent",
    plot_bgcolor: "transparent",
    legend: { orientation: "h", traceorder: "normal", x: 0, y: 1, yanchor: "bottom" },
    xaxis: { type: "date", fixedrange: true, automargin: true, dtick: bars.length < 5 ? barLength : undefined },
    yaxis: { fixedrange: true, automargin: true, gridcolor: colour("line"), zeroline: false, dtick: highest < 6 ? 1 : undefined },
  };
  return Plotly.react(chart, traces, layout, { displayModeBar: false, responsive: true });
}

if ("Plotly" in window) {
  chart.replaceChildren();
  (await draw()).on("plotly_click", ({ points: [point] }) => {
    location.assign(`${bars[point.pointIndex].url}&topic=${TOPICS[point.curveNumber]}`);
  });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
} else {
  /** @type {Element} */ (chart.firstElementChild).textContent = "The chart could not be loaded. Its figures are below.";
}
