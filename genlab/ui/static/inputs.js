// A row's inputs, as sliders and menus. Each is made once and then updated, so that a drag keeps its thumb.
import { make, setText } from "./dom.js"
import { slideByFinger } from "./gesture.js"
import { say } from "./words.js"

const RECHECK_MS = 100

/**
 * @typedef {object} Item As `InputField` in charts/panels.py.
 * @property {number} key
 * @property {string} label
 * @property {string} text
 * @property {string[]} options
 * @property {number[] | null} slider
 * @property {number | null} place
 * @property {string} was
 * @property {string} tone
 * @property {boolean} current
 *
 * @typedef {object} Actions
 * @property {(key: string, text: string) => void} edit
 * @property {(at: number[], to: number[]) => void} drag
 *
 * @typedef {{ element: HTMLElement, show: (item: Item) => void }} Part
 */

/**
 * Answers lag behind the user, so none is shown in a field that has been used until all have come.
 * @param {HTMLElement} element
 * @param {() => boolean} inUse
 * @param {(item: Item) => void} show
 * @returns {Part}
 */
function patient(element, inUse, show) {
  /** @type {Item} */
  let latest
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer
  const catchUp = () => {
    clearTimeout(timer)
    const behind = inUse() || element.closest("[aria-busy=true]")
    timer = behind && element.isConnected ? setTimeout(catchUp, RECHECK_MS) : undefined
    if (!timer) show(latest)
  }
  element.addEventListener("input", () => {
    timer ??= setTimeout(catchUp, RECHECK_MS)
  })
  return {
    element,
    show(item) {
      latest = item
      if (!timer) show(item)
    },
  }
}

/** @type {(item: Item, actions: Actions) => Part} */
function slider({ key, label, slider: ends }, { drag }) {
  const [min = 0, max = 1, step = 1] = ends ?? []
  const range = make("input", { type: "range", min, max, step, "aria-label": label })
  let place = min
  const fill = () => range.style.setProperty("--filled", `${(100 * (range.valueAsNumber - min)) / (max - min)}%`)
  slideByFinger(range)
  range.addEventListener("input", () => {
    fill()
    drag([key, place, 0, 0], [key, range.valueAsNumber])
    place = range.valueAsNumber
  })
  const thumb = patient(
    range,
    () => range.matches(":active"),
    item => {
      range.valueAsNumber = item.place ?? min
      fill()
    },
  )
  return {
    element: range,
    show(item) {
      range.ariaValueText = item.text
      thumb.show(item)
    },
  }
}

/** @type {(item: Item, actions: Actions) => Part} */
function box({ key, label }, { edit }) {
  const input = make("input", { type: "text", className: "readout", "aria-label": say("exact", { label }) })
  let typing = false
  input.onfocus = () => input.select()
  input.oninput = () => {
    typing = true
  }
  input.onblur = () => {
    typing = false
  }
  input.onchange = () => {
    typing = false
    edit(String(key), input.value)
  }
  return patient(
    input,
    () => typing,
    ({ text }) => {
      input.value = text
    },
  )
}

/** @type {(item: Item, actions: Actions) => Part} */
function menu({ key, label, options }, { edit }) {
  const select = make("select", { "aria-label": label }, ...options.map(text => new Option(text, text)))
  select.onchange = () => edit(String(key), select.value)
  return patient(
    select,
    () => false,
    ({ text }) => {
      select.value = text
    },
  )
}

/** @type {(item: Item, actions: Actions) => Part} */
function input(first, actions) {
  const kinds = first.options.length ? [menu] : first.slider ? [box, slider] : [box]
  const parts = kinds.map(kind => kind(first, actions))
  const was = make("small")
  const name = make("span", { title: first.label }, make("strong", {}, first.label), was)
  const element = make("div", { className: "input" }, name, ...parts.map(part => part.element))
  return {
    element,
    show(item) {
      setText(was, item.was)
      element.classList.toggle("current-input", item.current)
      element.classList.toggle("unusual", item.tone === "bad")
      for (const part of parts) part.show(item)
    },
  }
}

/**
 * @param {HTMLElement} body
 * @param {Actions} actions
 */
export function Inputs(body, actions) {
  const title = make("h2")
  const list = make("div", { className: "inputs" })
  /** @type {Map<string, Part>} By all that cannot be updated in place. */
  let parts = new Map()
  body.classList.add("titled")
  body.append(title, make("div", { className: "scroll" }, list))
  return {
    /** @param {{ title: string, items: Item[] }} content */
    write(content) {
      const old = parts
      parts = new Map()
      setText(title, content.title)
      for (const item of content.items) {
        const shape = JSON.stringify([item.key, item.label, item.options, item.slider])
        const part = old.get(shape) ?? input(item, actions)
        parts.set(shape, part)
        part.show(item)
      }
      if (String([...old.keys()]) !== String([...parts.keys()]))
        list.replaceChildren(...[...parts.values()].map(part => part.element))
    },
  }
}
