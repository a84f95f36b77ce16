// One Plotly chart. This is the only file that touches Plotly's private objects; a browser test
// holds its pictures to those of a fresh Plotly.newPlot.
import { make } from "./dom.js"

// Keep our own reference: Streamlit's own charts replace window.Plotly with their copy.
// A lecture's exported file has run its own copy already.
const loading = document.querySelector("script#plotly") ? Promise.resolve(window.Plotly) : new Promise((resolve, onerror) => document.head.append(
  make("script", { src: new URL("plotly.min.js", import.meta.url), onload: () => resolve(window.Plotly), onerror })))
let Plotly
export const ready = loading.then(library => (Plotly = library))

const CONFIG = { displayModeBar: false, doubleClick: false, showTips: false }
const LAYERS = { scatter: ".scatterlayer", bar: ".barlayer", heatmap: ".heatmaplayer" }
const MARKS = ["x", "y", "z", "text", "customdata"]
const styleOf = trace => Object.entries(trace).filter(([key]) => !MARKS.includes(key))
// Plotly drops an empty trace altogether. One gap keeps it in place for when it fills.
const kept = trace => (trace.x?.length === 0 ? { ...trace, x: [null], y: [null] } : trace)

const escaped = text => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll("$", "&#36;")

function thickened(trace, weight) {
  const { line, marker } = trace
  if (weight === 1) return trace
  return {
    ...trace,
    ...(line && { line: { ...line, width: line.width * weight } }),
    ...(marker?.size && { marker: { ...marker, size: marker.size * Math.sqrt(weight) } }),
  }
}

// Type follows the size of the window, so figures give their margins in em.
function sized(layout, { width, height, family, em }) {
  const margin = Object.fromEntries(Object.entries(layout.margin).map(([side, size]) => [side, Math.round(size * em)]))
  // A title shrinks, by up to a quarter, rather than be cut off.
  const titled = (axis, room) => {
    const length = axis.title.text.replace(/[^\0-\u2e80]/g, "__").length * 0.45
    return { ...axis, title: { ...axis.title, font: { size: Math.max(Math.min(em, Math.floor(room / length)), 0.75 * em) } } }
  }
  const xaxis = titled(layout.xaxis, width - margin.l + margin.r), yaxis = titled(layout.yaxis, height - margin.b + margin.t)
  return { ...layout, width, height, xaxis, yaxis, margin: { ...margin, autoexpand: false }, font: { ...layout.font, family, size: em } }
}

// Plotly does not wrap text.
function wrapped(text, { width, em }) {
  const pen = Object.assign(new OffscreenCanvas(1, 1).getContext("2d"), { font: `${em}px sans-serif` }), lines = [""]
  for (const { segment, isWordLike } of new Intl.Segmenter(undefined, { granularity: "word" }).segment(text)) {
    if (isWordLike && pen.measureText(lines.at(-1) + segment).width > 0.93 * width) lines.push("")
    lines[lines.length - 1] += segment
  }
  return lines
}

export class Plot {
  element = make("div")
  traces = []  // each as text, since Plotly writes into the objects that it is given

  constructor(holder) {
    holder.append(this.element)
    // Sizes arrive here before each paint, so drawing never has to wait for a layout.
    this.observer = new ResizeObserver(([{ contentRect }]) => {
      const { fontFamily: family, fontSize } = getComputedStyle(holder)
      this.weight = Number(getComputedStyle(holder).getPropertyValue("--weight")) || 1
      this.size = { width: Math.floor(contentRect.width), height: Math.floor(contentRect.height), family, em: parseFloat(fontSize) }
      if (this.figure) this.draw(this.figure)
    })
    this.observer.observe(holder)
  }

  draw(figure) {
    this.figure = figure
    if (!(this.size?.width > 10 && this.size.height > 10)) return
    const data = figure.data.map(trace => thickened(kept(trace), this.weight)), layout = sized(figure.layout, this.size)
    const traces = data.map(trace => JSON.stringify(trace)), shape = JSON.stringify([data.map(styleOf), layout])
    const moved = traces.flatMap((trace, i) => (trace === this.traces[i] ? [] : [i]))
    const still = shape === this.shape && moved.every(i => data[i].type in LAYERS)
    Object.assign(this, { traces, shape })
    if (still) this.move(moved, data)
    else Plotly.react(this.element, traces.map(trace => JSON.parse(trace)), structuredClone(layout), CONFIG)
  }

  // When only marks move, redraw those traces alone. Plotly.animate and Plotly.react would first
  // work out every default of every trace and axis again, which takes four times as long.
  move(moved, data) {
    const chart = this.element, subplot = chart._fullLayout._plots.xy
    for (const i of moved) {
      const trace = chart._fullData[i]
      for (const key of MARKS.filter(key => key in data[i])) chart.data[i][key] = trace[key] = data[i][key]
      if (trace.type !== "heatmap") trace._length = trace.x.length
      const points = (chart.calcdata[i] = trace._module.calc(chart, trace))
      Object.assign(points[0], { trace, t: points[0].t ?? {} })
    }
    for (const module of new Set(moved.map(i => chart._fullData[i]._module))) {
      const layer = subplot.plot.select(LAYERS[module.name])
      if (module.name === "scatter") {  // it alone can leave its other traces be
        const points = moved.map(i => chart.calcdata[i]).filter(([{ trace }]) => trace._module === module)
        module.plot(chart, subplot, points, layer, { duration: 0 })
        layer.selectAll("g.trace").sort((a, b) => a[0].trace.index - b[0].trace.index)
      } else {
        module.crossTraceCalc?.(chart, subplot)
        module.plot(chart, subplot, chart.calcdata.filter(([{ trace }]) => trace._module === module), layer)
        module.style(chart)
      }
    }
  }

  // The chart on its own, as "png" or "svg", with the words and the whole legend that belong to it.
  async picture(format, { title, flag, note }) {
    const size = { ...this.size, width: 1000, height: 620, em: 15 }, layout = sized(this.figure.layout, size)
    const [paper, warning, ink] = ["--paper", "--warning", "--ink"].map(name => getComputedStyle(this.element).getPropertyValue(name))
    const lines = note.split("\n").filter(Boolean).flatMap(line => wrapped(line, size)), bottom = layout.margin.b + 10 + 22 * lines.length, onPaper = { xref: "paper", yref: "paper", showarrow: false }
    Object.assign(layout, {
      title: { text: escaped(title), x: 0.01, y: 0.975, font: { size: 20 } },
      showlegend: true,
      legend: { orientation: "h", x: 1, xanchor: "right", y: 1.04, yanchor: "bottom" },
      paper_bgcolor: paper,
      plot_bgcolor: paper,
      margin: { ...layout.margin, t: 95, r: layout.margin.r + 15, l: layout.margin.l + 10, b: bottom },
      annotations: [
        flag && { ...onPaper, text: escaped(flag), x: 1, y: 1, xanchor: "right", yanchor: "top", bgcolor: warning, borderpad: 5, font: { color: ink } },
        note && { ...onPaper, text: lines.map(escaped).join("<br>"), x: 0, y: 0, xanchor: "left", yanchor: "top", align: "left", xshift: -layout.margin.l, yshift: -layout.margin.b - 4 },
      ].filter(Boolean),
    })
    // Marks in the paper's colour get a legend entry that can be seen.
    const data = this.figure.data.map(trace => ({ ...trace, name: escaped(trace.name ?? "") })).flatMap(trace => trace.meta?.swatch
      ? [{ ...trace, showlegend: false }, { ...trace, x: [null], y: [null], showlegend: trace.showlegend && trace.x.length > 0, marker: { ...trace.marker, color: ink, size: Math.max(trace.marker.size, 5) } }]
      : trace)
    return (await fetch(await Plotly.toImage(structuredClone({ data, layout }), { format, ...size, scale: format === "png" ? 2 : 1 }))).blob()
  }

  // Plotly reports clicks only on marks.
  locate(event) {
    const { xaxis, yaxis } = this.element._fullLayout ?? {}, box = this.element.getBoundingClientRect()
    if (!xaxis) return null
    const x = event.clientX - box.left - xaxis._offset, y = event.clientY - box.top - yaxis._offset
    if (x < 0 || x > xaxis._length || y < 0 || y > yaxis._length) return null
    const perPixel = (axis, at) => Math.abs(axis.p2d(at + 1) - axis.p2d(at))
    return [xaxis.p2d(x), yaxis.p2d(y), perPixel(xaxis, x), perPixel(yaxis, y)]
  }

  close() {
    this.observer.disconnect()
    Plotly.purge(this.element)
  }
}
