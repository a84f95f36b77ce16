// Tells a tap from a drag, and both from a finger that only scrolls past.

const SLACK = { mouse: 3, finger: 8 } // pixels that a press may wander and still be a tap
const HOLD_MS = 300
const THUMB = 16 // a slider's, in pixels

/**
 * @typedef {object} Handlers
 * @property {(event: PointerEvent) => void} tap
 * @property {(event: PointerEvent) => ((event: PointerEvent) => void) | null} grab Gets a press, and gives
 *   what is to follow the pointer if the press becomes a drag, or null where there is nothing to drag.
 */

/**
 * A finger that sets off up or down scrolls the page. One that sets off sideways, or rests first, drags.
 * @param {HTMLElement} element
 * @param {Handlers} handlers
 * @param {(event: PointerEvent) => boolean} wanted Which presses to handle.
 */
export function onGesture(element, { tap, grab }, wanted = () => true) {
  /** @type {{ start: PointerEvent, follow: ReturnType<Handlers["grab"]>, dragging: boolean } | null} */
  let press = null
  /** @param {Event} event */
  const isGrabbed = event => !!press?.follow && (press.dragging || event.timeStamp - press.start.timeStamp > HOLD_MS)

  element.addEventListener("pointerdown", event => {
    press = null
    if (event.button || !event.isPrimary || !wanted(event)) return
    press = { start: event, follow: grab(event), dragging: false }
    element.setPointerCapture(event.pointerId)
  })
  element.addEventListener("pointermove", event => {
    if (!press) return
    if (!press.dragging) {
      const finger = event.pointerType === "touch"
      const across = Math.abs(event.clientX - press.start.clientX)
      const down = Math.abs(event.clientY - press.start.clientY)
      if (Math.hypot(across, down) < (finger ? SLACK.finger : SLACK.mouse)) return
      if (!press.follow || (finger && down >= across && !isGrabbed(event))) press = null
      else press.dragging = true
    }
    press?.follow?.(event)
  })
  element.addEventListener("pointerup", () => {
    if (press && !press.dragging) tap(press.start)
    press = null
  })
  element.addEventListener("pointercancel", () => {
    press = null
  })
  for (const name of ["touchmove", "contextmenu"])
    element.addEventListener(name, event => isGrabbed(event) && event.preventDefault(), { passive: false })
}

/**
 * Browsers move a slider's thumb to any finger that lands on it, even one that goes on to scroll. So
 * their own moves are undone while a finger is down, and only taps and drags move it.
 * @param {HTMLInputElement} range
 */
export function slideByFinger(range) {
  /** @type {string | null} Where the thumb belongs, while a finger is down. */
  let wanted = null
  /** @param {PointerEvent} event */
  const follow = ({ clientX }) => {
    const { left, width } = range.getBoundingClientRect()
    const [min, max] = [Number(range.min), Number(range.max)]
    range.valueAsNumber = min + ((max - min) * (clientX - left - THUMB / 2)) / (width - THUMB)
    if (range.value === wanted) return
    wanted = range.value
    range.dispatchEvent(new Event("input"))
  }
  /** @param {Event} event */
  const undo = event => {
    if (wanted === null || !event.isTrusted) return
    range.value = wanted
    event.stopImmediatePropagation()
  }
  range.addEventListener("input", undo, { capture: true })
  for (const name of ["touchend", "touchcancel"])
    range.addEventListener(name, () => {
      wanted = null
    })
  onGesture(range, { tap: follow, grab: () => follow }, ({ pointerType }) => {
    wanted = pointerType === "touch" && !range.disabled ? range.value : null
    return wanted !== null
  })
}
