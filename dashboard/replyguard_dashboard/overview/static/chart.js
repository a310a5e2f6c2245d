/** Draws abuse over time. Only numbers and dates reach Plotly, which would read markup in a name or title. */

/** @typedef {{first: string, label: string, comments: number, counts: Record<string, number>, rate: number | null, url: string}} Bar */

const TOPICS = ["other", "politics", "religion"];
// With fewer bars than this, Plotly would put ticks between them.
const FEW_BARS = 6;

const chart = /** @type {HTMLElement} */ (document.getElementById("chart"));
const bars = /** @type {Bar[]} */ (JSON.parse(chart.dataset.bars ?? "[]"));

/** @param {string} name */
const colour = (name) => getComputedStyle(chart).getPropertyValue(`--${name}`);

function draw() {
  const highest = Math.max(...bars.map((bar) => TOPICS.reduce((sum, topic) => sum + bar.counts[topic], 0)));
  const x = bars.map((bar) => bar.first);
  /** @type {Partial<Plotly.PlotData>[]} */
  const traces = TOPICS.map((topic) => ({
    type: "bar",
    name: topic[0].toUpperCase() + topic.slice(1),
    x,
    y: bars.map((bar) => bar.counts[topic]),
    customdata: bars.map((bar) => bar.label),
    hovertemplate: `%{customdata}<br>%{y:,} on ${topic === "other" ? "other topics" : topic}<extra></extra>`,
    marker: { color: colour(topic), line: { width: 0 } },
  }));
  traces.push({
    type: "scatter",
    mode: "lines+markers",
    name: "Abuse rate",
    x,
    y: bars.map((bar) => bar.rate),
    yaxis: "y2",
    customdata: bars.map((bar) => [bar.label, bar.comments]),
    hovertemplate: "%{customdata[0]}<br>%{y:.1%} abusive, of %{customdata[1]:,} comments<extra></extra>",
    line: { color: colour("muted"), width: 1.5 },
    marker: { size: 4 },
    connectgaps: true,
    cliponaxis: false,
  });
  const axis = { fixedrange: true, automargin: true, gridcolor: colour("line"), zerolinecolor: colour("line") };
  /** @type {Partial<Plotly.Layout>} */
  const layout = {
    barmode: "stack",
    bargap: bars.length < FEW_BARS ? 0.6 : 0.25,
    margin: { t: 30, r: 12, b: 36, l: 12 },
    font: { family: getComputedStyle(chart).fontFamily, color: colour("muted") },
    paper_bgcolor: "transparent",
    plot_bgcolor: "transparent",
    legend: { orientation: "h", traceorder: "normal", x: 0, y: 1, yanchor: "bottom" },
    xaxis: { ...axis, type: "date", showgrid: false, anchor: "y2", tickvals: bars.length < FEW_BARS ? x : undefined },
    yaxis: { ...axis, domain: [0.34, 1], dtick: highest < 6 ? 1 : undefined },
    yaxis2: { ...axis, domain: [0, 0.24], rangemode: "tozero", tickformat: "~%", nticks: 3 },
  };
  return Plotly.react(chart, traces, layout, { displayModeBar: false, responsive: true });
}

if ("Plotly" in window) {
  chart.replaceChildren();
  (await draw()).on("plotly_click", ({ points: [point] }) => {
    const topic = TOPICS[point.curveNumber];
    location.assign(bars[point.pointIndex].url + (topic ? `&topic=${topic}` : ""));
  });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
} else {
  /** @type {Element} */ (chart.firstElementChild).textContent = "The chart could not be loaded. Its figures are below.";
}
