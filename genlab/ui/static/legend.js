// A legend in HTML: it wraps with the page, and costs Plotly nothing at each redraw.
import { make } from "./dom.js"

const GLYPHS = { circle: "●", diamond: "◆", square: "■", star: "★", x: "✕", "triangle-up": "▲", "triangle-down": "▼" }
const OPEN = { "●": "○", "◆": "◇", "■": "□", "★": "☆" }
const DASHES = { dash: "dashed", longdash: "dashed", dashdot: "dashed", dot: "dotted" }

function swatch({ type, mode = "", line = {}, marker = {}, fill, fillcolor, meta }) {
  const mark = make("i")
  if (type === "bar" || fill) {
    mark.className = "area"
    mark.style.background = fillcolor ?? marker.color
  } else if (mode.includes("lines")) {
    mark.className = "stroke"
    mark.style.borderTop = `2px ${DASHES[line.dash] ?? "solid"} ${line.color}`
  } else {
    const symbol = marker.symbol ?? "circle", glyph = GLYPHS[symbol.replace("-open", "")]
    mark.textContent = symbol.endsWith("-open") ? OPEN[glyph] : glyph
    mark.style.color = meta?.swatch ?? marker.color
  }
  return mark
}

export function drawLegend(element, traces) {
  const listed = traces.filter(trace => trace.showlegend && trace.x.length)
  const key = JSON.stringify(listed.map(({ name, line, marker, fillcolor }) => [name, line, marker, fillcolor]))
  if (key === element.key) return
  element.key = key
  element.replaceChildren(...listed.map(trace => make("span", {}, swatch(trace), trace.name)))
}
