// What the lecture's scripts share: the board's helpers, storage, and a few small elements.
/** @import { Kit } from "./types" */
import { rememberFocus } from "../focus.js"

/** The board fills this in before it shows anything. */
export const kit = /** @type {Kit} */ ({})

/** The address of the home page, behind any proxy. */
export const home = () => new URL("../../", import.meta.url)

/**
 * JSON values in one of the browser's storages. Where that is refused or full, they last until a reload.
 * @param {"localStorage" | "sessionStorage"} storage
 */
function store(storage) {
  /** @type {Map<string, unknown>} */
  const unsaved = new Map()
  return {
    /** @type {(name: string) => any} */
    get(name) {
      try {
        return unsaved.has(name) ? unsaved.get(name) : JSON.parse(window[storage].getItem(`genlab:${name}`) ?? "null")
      } catch {
        return null
      }
    },
    /** @type {(name: string, value: unknown) => boolean} Says whether it will outlast a reload. */
    set(name, value) {
      try {
        window[storage].setItem(`genlab:${name}`, JSON.stringify(value))
        unsaved.delete(name)
      } catch {
        unsaved.set(name, value)
      }
      return !unsaved.has(name)
    },
  }
}
export const inBrowser = store("localStorage")
export const inTab = store("sessionStorage")

/**
 * A random token, which is made up when it is first needed.
 * @param {typeof inTab} where
 * @param {string} name
 * @returns {string}
 */
export function token(where, name) {
  if (!where.get(name)) where.set(name, crypto.getRandomValues(new Uint32Array(5)).join("-"))
  return where.get(name)
}

/** @type {WeakMap<Element, string>} */
const drawn = new WeakMap()

/**
 * Fill an element again only if what it shows has changed. A button that is replaced misses a click.
 * @param {HTMLElement} element
 * @param {unknown} shows
 * @param {() => (Node | string)[]} children
 */
export function redraw(element, shows, children) {
  const text = JSON.stringify([document.documentElement.lang, shows])
  if (drawn.get(element) === text) return
  drawn.set(element, text)
  const restoreFocus = rememberFocus(element)
  element.replaceChildren(...children())
  restoreFocus()
}

/** @type {(symbol: string, word: string, onclick: () => unknown) => HTMLButtonElement} */
export const icon = (symbol, word, onclick) =>
  Object.assign(kit.button(symbol, onclick), { ariaLabel: kit.say(word), title: kit.say(word) })

/** @type {(word: string, onclick: () => unknown) => HTMLButtonElement} */
export const dismiss = (word, onclick) => Object.assign(icon("×", word, onclick), { className: "dismiss" })

/** @type {(...children: (Node | string)[]) => HTMLElement} */
export const line = (...children) => kit.make("div", { className: "line" }, ...children)
