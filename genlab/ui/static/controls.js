// The controls. Each kind gives its element, `configure(spec)` and `show(text)`.
import { stored } from "./address.js"
import { make, setText } from "./dom.js"
import { slideByFinger } from "./gesture.js"
import { uploader } from "./upload.js"
import { say } from "./words.js"

const PLAY_MS = 6000
const AHEAD = { resting: 2, dragged: 100 }  // steps to each side that are fetched before they are wanted

function typedBox(spec, change, board) {
  const box = make("input", {
    type: "text", className: "readout", spellcheck: false, autocomplete: "off", "aria-label": say("exact", spec),
  })
  box.oninput = () => {
    box.typing = true
    board.controls.stop()
  }
  box.onfocus = () => box.select()
  box.onchange = () => {
    box.typing = false
    change(box.value.trim() || null)
  }
  box.onblur = () => (box.typing = false)
  box.show = text => box.typing || box.value === text || (box.value = text)
  return box
}

// Runs a slider to its end, from the start if it is there already. Touching the slider stops it.
function player(range, { label, play }) {
  const button = make("button", { type: "button", className: play ? "play" : "play quiet", "aria-label": say("playing", { label }) })
  let timer
  const show = running => {
    button.ariaPressed = running
    button.textContent = play ? say(running ? "pause" : "play") : running ? "■" : "▶\ufe0e"
  }
  const stop = () => {
    timer = clearInterval(timer)
    show(false)
  }
  const ended = () => Number(range.value) + Number(range.step) > Number(range.max) + 1e-9
  const advance = () => {
    if (ended() || range.disabled || !range.checkVisibility()) return stop()
    range.stepUp()
    range.oninput()
  }
  range.onpointerdown = range.onkeydown = button.stop = stop
  button.onclick = () => {
    if (timer) return stop()
    if (ended()) range.value = range.min
    range.oninput()
    timer = setInterval(advance, Math.max((PLAY_MS * range.step) / (range.max - range.min), 40))
    show(true)
  }
  stop()
  return button
}

function slider(spec, change, board) {
  const range = make("input", { type: "range", id: `setting-${spec.name}` }), box = typedBox(spec, change, board), play = player(range, spec)
  box.addEventListener("focus", play.stop)
  slideByFinger(range)
  const position = value => (spec.log ? Math.log10(value) : value)
  const describe = text => {
    box.show(text)
    range.setAttribute("aria-valuetext", text)
    range.style.setProperty("--filled", `${(100 * (range.value - range.min)) / (range.max - range.min || 1)}%`)
  }
  // The step nearest to the default stands for it, or a default between steps could not be reached again.
  const textAt = place => spec.stops?.[place] ?? String(Math.abs(place - position(spec.default)) < spec.step / 2 ? spec.default
    : Number(spec.log ? (10 ** place).toPrecision(2) : Number(place).toFixed(10)))
  let last = -Infinity
  // The steps around the thumb, the nearest first, and of two the one that it is heading for.
  const foresee = () => {
    const at = Number(range.value), step = at < last ? -spec.step : spec.step
    const places = Array.from({ length: AHEAD[range.matches(":active") ? "dragged" : "resting"] }, (_, i) => [at + (i + 1) * step, at - (i + 1) * step])
    const within = place => place > range.min - 1e-9 && place < Number(range.max) + 1e-9
    board.channel.expect(range.disabled ? [] : places.flat().filter(within).map(place => ({ [spec.name]: textAt(place) })))
    last = at
  }
  range.onfocus = range.onpointerenter = range.onpointerup = foresee
  range.oninput = () => {
    board.hold()
    describe(textAt(range.value))
    change(textAt(range.value))
    foresee()
  }
  return {
    element: make("div", {}, make("label", { htmlFor: range.id }, spec.label), play, box, range),
    configure(next) {
      spec = next
      Object.assign(range, { min: position(spec.min), max: position(spec.max), step: spec.step })
    },
    show(text) {
      range.value = spec.stops?.indexOf(text) ?? position(Number(text))
      describe(text)
    },
  }
}

function counter(spec, change, board) {
  const box = typedBox(spec, change, board), button = make("button", { type: "button" }, spec.button)
  button.onclick = () => change(spec.skips ? `>${box.value}` : (box.value = Number(box.value) < spec.max ? Number(box.value) + 1 : spec.min))
  return { element: make("div", {}, button, make("span", {}, spec.label), box), show: box.show }
}

function search(spec, change) {
  const box = make("input", { type: "search", id: `setting-${spec.name}`, autocomplete: "off", oninput: () => change(box.value.trim() || null) })
  return {
    element: make("div", {}, make("label", { htmlFor: box.id }, spec.label), box),
    show: text => box.value.trim() === text || (box.value = text),
  }
}

function menu(spec, change) {
  const select = make("select", { id: `setting-${spec.name}`, onchange: () => change(select.value) })
  return {
    element: make("div", {}, make("label", { htmlFor: select.id }, spec.label), select),
    configure: ({ options }) => select.replaceChildren(...options.map(([value, label]) => new Option(label, value))),
    show: text => (select.value = text),
  }
}

function buttons(spec, change) {
  const group = make("div", { role: "radiogroup", "aria-label": spec.label })
  const option = ([value, label]) =>
    make("label", {}, make("input", { type: "radio", name: spec.name, value, onchange: () => change(value) }), label)
  return {
    element: make("div", {}, make("span", {}, spec.label), group),
    configure: ({ options }) => group.replaceChildren(...options.map(option)),
    show: text => group.querySelectorAll("input").forEach(input => (input.checked = input.value === text)),
  }
}

function toggle(spec, change) {
  const input = make("input", { type: "checkbox", role: "switch", onchange: () => change(input.checked ? "1" : "0") })
  return { element: make("div", {}, make("label", {}, spec.label, input)), show: text => (input.checked = text === "1") }
}

function clear(spec, change) {
  const button = make("button", { type: "button", onclick: () => change(null) })
  return {
    element: make("div", {}, button),
    show: text => setText(button, `${spec.label} (${text.split(",").length})`),
  }
}

const KINDS = { slider, counter, search, menu, buttons, tabs: buttons, switch: toggle, clear, upload: uploader }

export class Controls {
  controls = new Map()
  groups = new Map()
  texts = {}

  constructor(column, tabs, board) {
    Object.assign(this, { column, tabs, board })
    this.aside = JSON.parse(stored(`aside:${board.page}`) || "{}")
  }

  configure(specs) {
    this.specs = specs
    for (const spec of specs) {
      const control = this.controls.get(spec.name) ?? this.add(spec)
      const { enabled, shown, held, ...shape } = spec, text = JSON.stringify(shape)
      // A setting that is waiting for its range keeps the one that it had.
      if (text !== control.shape && !(held && control.shape)) {
        control.configure?.(spec)
        Object.assign(control, { shape: text, shown: undefined })
      }
      control.element.hidden = !shown
      control.element.title = spec.help
      control.note.hidden = !(shown && spec.note)
      setText(control.note, spec.note ?? "")
      control.element.classList.toggle("disabled", !enabled)
      control.element.querySelectorAll("input, select, button").forEach(input => (input.disabled = !enabled))
    }
  }

  // A control that the user has moved since the request left stays where they put it.
  show(texts, moved) {
    if (!Object.keys(moved).length) this.putAside(texts)
    for (const name in texts) if (!(name in moved)) this.texts[name] = texts[name]
    for (const [name, control] of this.controls) {
      if (name in moved || !(name in texts) || control.shown === texts[name]) continue
      control.show((control.shown = texts[name]))
    }
  }

  // Note each choice's settings as they stand, since an example or a link can also take the choice away.
  putAside(texts) {
    const { newest } = this.board.channel, choices = this.specs.filter(({ name, kind }) => kind !== "upload" && name in texts)
    for (const { name } of choices)
      if (texts[name] !== (this.texts[name] ?? texts[name])) for (const other of this.clearedBy(name)) delete this.aside[other]
    for (const { name } of choices) {
      const names = this.clearedBy(name)
      if (names.length) (this.aside[name] ??= {})[texts[name]] = Object.fromEntries(names.map(other => [other, newest[other]]))
    }
    const text = JSON.stringify(this.aside)
    if (text !== this.kept) stored(`aside:${this.board.page}`, (this.kept = text))
  }

  clearedBy(name) {
    return this.specs.filter(other => other.clearedBy.includes(name)).map(other => other.name)
  }

  // Settings that belong to one choice are cleared by another, and come back when it does.
  dependants({ name, kind }, value) {
    const names = this.clearedBy(name)
    const each = find => Object.fromEntries(names.map(other => [other, find(other) ?? null]))
    if (!names.length) return {}
    // What was put aside for a setting that is now cleared belonged to the old choice.
    for (const other of names) delete this.aside[other]
    if (kind === "upload") return each(() => null)
    const aside = (this.aside[name] ??= {})
    aside[this.texts[name]] = each(other => this.board.channel.newest[other])
    this.texts[name] = value
    return each(other => aside[value]?.[other])
  }

  stop() {
    this.column.querySelectorAll(".play").forEach(button => button.stop())
  }

  // In a hall nothing may need scrolling, so the last groups fold away until the rest fit.
  fit(strictly) {
    const groups = [...this.groups.values()]
    groups.forEach(group => (group.open = true))
    while (strictly && groups.length > 1 && this.column.scrollHeight > this.column.clientHeight) groups.pop().open = false
  }

  add(spec) {
    const control = KINDS[spec.kind](spec, (value, others) => {
      control.shown = undefined
      this.board.change({ ...this.dependants(spec, value), [spec.name]: value, ...others })
    }, this.board)
    control.element.className = `control ${spec.kind}`
    this.controls.set(spec.name, control)
    ;(spec.kind === "tabs" ? this.tabs : this.group(spec.group)).append(control.element, (control.note = make("small", { className: "reason" })))
    return control
  }

  group(name) {
    if (!this.groups.has(name))
      this.groups.set(name, this.column.appendChild(make("details", { open: true }, make("summary", {}, name))))
    return this.groups.get(name)
  }
}
