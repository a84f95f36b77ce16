// Clicks, drags and a keyboard crosshair on a chart, reported in its axes' units.
import { make } from "./dom.js"

const REACH = 8, SLACK = 3, KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }

export function listen(holder, plot, { click, drag }) {
  const crosshair = holder.appendChild(make("i", { className: "crosshair" })), aim = [0.55, 0.45]
  // A press is spent once it has clicked or dragged: Plotly repeats a click that was captured.
  let held = null, spent = false

  // The middle of the point under the pointer, if there is one.
  const pointAt = ({ clientX, clientY }) => [...holder.querySelectorAll(".point")]
    .map(point => point.getBoundingClientRect())
    .map(({ x, y, width, height }) => ({ clientX: x + width / 2, clientY: y + height / 2 }))
    .map(middle => [Math.hypot(middle.clientX - clientX, middle.clientY - clientY), middle])
    .sort(([a], [b]) => a - b).find(([distance]) => distance <= REACH)?.[1]

  holder.classList.add("clickable")
  holder.tabIndex = 0
  holder.onclick = event => {
    const at = !spent && plot.locate(event)
    spent = true
    if (at) click(at)
  }
  holder.onkeydown = event => {
    const box = holder.getBoundingClientRect(), move = KEYS[event.key]
    if (!move && event.key !== "Enter") return
    event.preventDefault()
    if (!move) {
      spent = false
      return holder.onclick({ clientX: box.left + aim[0] * box.width, clientY: box.top + aim[1] * box.height })
    }
    const pixels = event.shiftKey ? 30 : 6
    for (const [i, size] of [box.width, box.height].entries()) aim[i] = Math.min(Math.max(aim[i] + (move[i] * pixels) / size, 0), 1)
    Object.assign(crosshair.style, { left: `${100 * aim[0]}%`, top: `${100 * aim[1]}%` })
  }

  // A finger on a point drags it; anywhere else it scrolls the page.
  holder.addEventListener("touchmove", event => held && event.preventDefault(), { passive: false })
  holder.onpointerdown = event => {
    const point = drag && pointAt(event)
    spent = false
    held = point && { start: event, at: plot.locate(point) }
    if (held) holder.setPointerCapture(event.pointerId)
  }
  holder.onpointermove = event => {
    if (!held?.at || (!spent && Math.hypot(event.clientX - held.start.clientX, event.clientY - held.start.clientY) < SLACK)) return
    spent = true
    const to = plot.locate(event)
    if (!to) return
    drag(held.at, to.slice(0, 2))
    held.at = to
  }
  holder.onpointerup = holder.onpointercancel = () => (held = null)
}
