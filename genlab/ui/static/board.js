// The board: controls on one side, panels on the other. It knows nothing about models.
import { readAddress, writeAddress } from "./address.js"
import { Channel } from "./channel.js"
import { Controls } from "./controls.js"
import { make, setText } from "./dom.js"
import { Panel } from "./panels.js"
import { ready } from "./plot.js"
import { download } from "./transfers.js"

const NOTICE_MS = 8000, ADDRESS_MS = 150
const OFFLINE = "The server is not answering. Your settings are kept, and the charts will catch up when it is back."

class Board {
  panels = new Map()
  colours = new Map()
  path = location.pathname

  constructor(parent, page) {
    this.channel = new Channel(page, readAddress(), {
      onAnswer: (...news) => ready.then(() => this.take(...news)),
      onConnection: up => this.tell(up ? "" : OFFLINE),
    })
    this.title = make("h1")
    this.lead = make("p", { className: "lead" })
    this.rows = make("div", { className: "rows" })
    this.notice = make("p", { className: "notice", role: "status", onclick: () => this.tell("") })
    const column = make("div", { className: "column" }, this.title, this.lead), tabs = make("div", { className: "views" })
    this.element = make("div", { className: "board" }, column, make("div", { className: "main" }, tabs, this.rows), this.notice)
    this.controls = new Controls(column, tabs, { element: this.element, tell: text => this.tell(text, NOTICE_MS) }, changes => {
      this.channel.change(changes)
      this.element.ariaBusy = true
      this.rememberSoon()
    })
    column.onpointerup = () => this.remember()
    parent.append(this.element)
  }

  take(answer, moved, busy) {
    if (answer.frame.json) this.arrange(JSON.parse(answer.frame.json))
    this.controls.show(answer.values, { ...moved, ...this.channel.changed })
    for (const [name, part] of Object.entries(answer.panels)) this.panels.get(name).take(part)
    if (answer.notices.length) this.tell(answer.notices.join(" "), NOTICE_MS)
    // Answers can come faster than frames. Only the last before each frame is drawn.
    cancelAnimationFrame(this.frame)
    this.frame = requestAnimationFrame(() => {
      this.draw()
      this.element.ariaBusy = busy || !!this.channel.flying
    })
    this.rememberSoon()
  }

  click(click) {
    this.channel.click(click)
    this.element.ariaBusy = true
  }

  download(name) {
    this.tell(`Preparing ${name}…`)
    download(this.channel.page, name, this.channel.newest).then(() => this.tell(""), ({ message }) => this.tell(message, NOTICE_MS))
  }

  tell(text, duration) {
    setText(this.notice, text)
    clearTimeout(this.noticeTimer)
    if (duration) this.noticeTimer = setTimeout(() => this.tell(""), duration)
  }

  // Browsers limit how often the address may change, so a drag writes it only when it pauses.
  rememberSoon() {
    clearTimeout(this.addressTimer)
    this.addressTimer = setTimeout(() => this.remember(), ADDRESS_MS)
  }

  remember() {
    clearTimeout(this.addressTimer)
    const hidden = (this.controls.specs ?? []).filter(spec => spec.private).map(spec => spec.name)
    writeAddress(this.path, Object.entries(this.channel.newest).filter(([name]) => !hidden.includes(name)))
  }

  arrange({ title, lead, controls, rows, clickable }) {
    setText(this.title, title)
    setText(this.lead, lead)
    this.controls.configure(controls)
    const layout = JSON.stringify(rows), names = rows.flatMap(row => row.panels)
    if (layout === this.layout) return
    this.layout = layout
    for (const [name, panel] of this.panels) {
      if (names.includes(name)) continue
      panel.close()
      this.panels.delete(name)
    }
    for (const name of names.filter(name => !this.panels.has(name)))
      this.panels.set(name, new Panel(name, {
        click: clickable.includes(name) && (at => this.click({ panel: name, at })),
        edit: (key, text) => this.click({ panel: name, key, text }),
        download: file => this.download(file),
      }))
    this.rows.replaceChildren(...rows.map(({ panels, widths, height }) => {
      const row = make("div", { className: height ? "row" : "row text" }, ...panels.map(name => this.panels.get(name).element))
      row.style.setProperty("--columns", panels.map((_, i) => `minmax(0, ${widths[i] ?? 1}fr)`).join(" "))
      row.style.setProperty("--height", height)
      return row
    }))
  }

  draw() {
    for (const panel of this.panels.values()) if (panel.outdated) panel.draw(name => this.colour(name))
  }

  colour(name) {
    if (!this.colours.has(name)) this.colours.set(name, getComputedStyle(this.element).getPropertyValue(name).trim())
    return this.colours.get(name)
  }

  followTheme() {
    const [red, green, blue] = getComputedStyle(this.element).color.match(/[\d.]+/g).map(Number)
    const theme = red + green + blue > 384 ? "dark" : "light"
    if (theme === this.element.dataset.theme) return
    this.element.dataset.theme = theme
    this.colours.clear()
    this.panels.forEach(panel => (panel.outdated = !!panel.json))
    this.draw()
  }

  close() {
    this.remember()
    this.channel.close()
    cancelAnimationFrame(this.frame)
    this.panels.forEach(panel => panel.close())
  }
}

// Streamlit calls this when the page opens, and again when the theme changes.
export default function ({ parentElement, data }) {
  const board = (parentElement.board ??= new Board(parentElement, data.page))
  board.followTheme()
  return () => board.close()
}
