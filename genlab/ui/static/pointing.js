// Clicks, drags and a keyboard crosshair on a chart, reported in its axes' units.
import { make } from "./dom.js"
import { onGesture } from "./gesture.js"

const REACH = { mouse: 8, finger: 16 }, KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }

export function listen(holder, plot, { click, drag }) {
  const crosshair = holder.appendChild(make("i", { className: "crosshair" })), aim = [0.55, 0.45]

  // The middle of the point under the pointer, if there is one.
  const pointAt = ({ clientX, clientY, pointerType }) => [...holder.querySelectorAll(".point")]
    .map(point => point.getBoundingClientRect())
    .map(({ x, y, width, height }) => ({ clientX: x + width / 2, clientY: y + height / 2 }))
    .map(middle => [Math.hypot(middle.clientX - clientX, middle.clientY - clientY), middle])
    .sort(([a], [b]) => a - b).find(([distance]) => distance <= REACH[pointerType === "touch" ? "finger" : "mouse"])?.[1]

  holder.classList.add("clickable")
  holder.tabIndex = 0
  const tap = event => {
    const at = plot.locate((drag && pointAt(event)) || event)
    if (at) click(at)
  }
  holder.onkeydown = event => {
    const box = holder.getBoundingClientRect(), move = KEYS[event.key]
    if (!move && event.key !== "Enter") return
    event.preventDefault()
    if (!move) return tap({ clientX: box.left + aim[0] * box.width, clientY: box.top + aim[1] * box.height })
    const pixels = event.shiftKey ? 30 : 6
    for (const [i, size] of [box.width, box.height].entries()) aim[i] = Math.min(Math.max(aim[i] + (move[i] * pixels) / size, 0), 1)
    Object.assign(crosshair.style, { left: `${100 * aim[0]}%`, top: `${100 * aim[1]}%` })
  }

  const grab = event => {
    const point = drag && pointAt(event)
    let at = point && plot.locate(point)
    return at && (moved => {
      const to = plot.locate(moved)
      if (!to) return
      drag(at, to.slice(0, 2))
      at = to
    })
  }
  onGesture(holder, { tap, grab })
}
