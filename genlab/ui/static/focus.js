// Rebuilding part of the page must not send the keyboard back to its top.

const FOCUSABLE = ":is(button, input, select, summary, [tabindex]):not(:disabled)"

/**
 * Note where the focus is within `root`.
 * @param {Element} root
 * @returns {() => void} If the focus has been lost since, gives it to the same element, or else to the
 *   one that now stands nearest to its place.
 */
export function rememberFocus(root) {
  const focused = document.activeElement
  if (!(focused instanceof HTMLElement && root.contains(focused))) return () => {}
  /** @type {number[]} */
  const place = []
  for (let node = /** @type {Element} */ (focused); node !== root && node.parentElement; node = node.parentElement)
    place.unshift([...node.parentElement.children].indexOf(node))

  return () => {
    const active = document.activeElement
    if (active && active !== document.body && !active.closest("[hidden], :disabled")) return
    let anchor = root
    if (root.contains(focused)) anchor = focused
    else for (const index of place) anchor = anchor.children[index] ?? anchor.lastElementChild ?? anchor
    nearest(root, anchor)?.focus({ preventScroll: true })
  }
}

/**
 * What can take the focus in `anchor`, or else the last such thing before it, or else the first of all.
 * @param {Element} root
 * @param {Element} anchor
 */
function nearest(root, anchor) {
  const all = [.../** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll(FOCUSABLE))]
  const visible = all.filter(element => element.checkVisibility())
  return (
    visible.find(element => anchor.contains(element)) ??
    visible.findLast(element => anchor.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_PRECEDING) ??
    visible[0]
  )
}
