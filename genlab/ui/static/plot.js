// One Plotly chart, redrawn by the cheapest call that gives the right picture.
import { make } from "./dom.js"

// Keep our own reference: Streamlit's own charts replace window.Plotly with their copy.
const Plotly = await new Promise((resolve, onerror) => document.head.append(
  make("script", { src: new URL("plotly.min.js", import.meta.url), onload: () => resolve(window.Plotly), onerror })))

const CONFIG = { displayModeBar: false, doubleClick: false, showTips: false }
const AT_ONCE = { mode: "immediate", transition: { duration: 0 }, frame: { duration: 0, redraw: false } }
const marksOf = ({ x, y, text, customdata }) => ({ x, y, text, customdata })
const styleOf = ({ x, y, text, customdata, ...style }) => style

// Type follows the size of the window, so figures give their margins in em.
function sized(layout, { width, height, family, em }) {
  const margin = Object.fromEntries(Object.entries(layout.margin).map(([side, size]) => [side, Math.round(size * em)]))
  const [xaxis, yaxis] = [layout.xaxis, layout.yaxis].map(axis => ({ ...axis, title: { ...axis.title, font: { size: em } } }))
  return { ...layout, width, height, xaxis, yaxis, margin: { ...margin, autoexpand: false }, font: { ...layout.font, family, size: em } }
}

export class Plot {
  element = make("div", { className: "canvas" })
  traces = []  // each as text, since Plotly writes into the objects that it is given

  constructor(holder) {
    holder.append(this.element)
    this.holder = holder
    this.observer = new ResizeObserver(() => this.figure && this.draw(this.figure))
    this.observer.observe(holder)
  }

  draw(figure, size = this.measure()) {
    this.figure = figure
    if (!size.width || !size.height) return
    const { data } = figure, layout = sized(figure.layout, size)
    const traces = data.map(trace => JSON.stringify(trace)), shape = JSON.stringify([data.map(styleOf), layout])
    const moved = traces.flatMap((trace, i) => (trace === this.traces[i] ? [] : [i]))
    const sameShape = shape === this.shape
    Object.assign(this, { traces, shape })
    if (sameShape && !moved.length) return

    // animate() costs a fraction of react(), but can only move scatter and bar marks on fixed axes.
    if (sameShape && layout.xaxis.range && layout.yaxis.range && data.every(({ type }) => type === "scatter" || type === "bar")) {
      // A frame that has not been drawn yet is dropped, so this one must carry its traces too.
      this.undrawn = new Set([...(this.undrawn ?? []), ...moved])
      const undrawn = this.undrawn, which = [...undrawn]
      Plotly.animate(this.element, { data: which.map(i => marksOf(data[i])), traces: which }, AT_ONCE)
        .then(() => undrawn.clear(), () => {})
      return
    }
    const interrupted = this.undrawn?.size
    if (interrupted) Plotly.animate(this.element, [], AT_ONCE).catch(() => {})
    this.undrawn = null
    // react() skips the traces whose arrays are the very ones that it already has.
    const next = traces.map((trace, i) => (moved.includes(i) || interrupted ? JSON.parse(trace) : this.element.data[i]))
    Plotly.react(this.element, next, structuredClone(layout), CONFIG)
  }

  measure() {
    const { fontFamily: family, fontSize } = getComputedStyle(this.holder)
    return { width: this.holder.clientWidth, height: this.holder.clientHeight, family, em: parseFloat(fontSize) }
  }

  // Plotly reports clicks only on marks, so this reads its private axis objects.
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
