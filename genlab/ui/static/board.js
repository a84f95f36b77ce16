// The board: controls on one side, panels on the other. It knows nothing about models.
import { readAddress, writeAddress } from "./address.js"
import { Channel } from "./channel.js"
import { Controls } from "./controls.js"
import { make, setText } from "./dom.js"
import { Panel } from "./panels.js"

const NOTICE_MS = 8000
const same = (a, b) => JSON.stringify(Object.entries(a).sort()) === JSON.stringify(Object.entries(b).sort())

class Board {
  panels = new Map()
  colours = new Map()
  path = location.pathname

  constructor(parent, seq) {
    this.channel = new Channel(seq)
    this.title = make("h1")
    this.lead = make("p", { className: "lead" })
    this.rows = make("div", { className: "rows" })
    this.notice = make("p", { className: "notice", role: "status", onclick: () => setText(this.notice, "") })
    const column = make("div", { className: "column" }, this.title, this.lead), tabs = make("div", { className: "views" })
    this.controls = new Controls(column, tabs, changes => {
      this.channel.change(changes)
      this.element.ariaBusy = true
    })
    this.element = make("div", { className: "board" }, column, make("div", { className: "main" }, tabs, this.rows), this.notice)
    // Browsers limit how often the address may change, so a drag writes it once, on release.
    column.onpointerdown = () => (this.held = true)
    column.onpointerup = column.onpointercancel = column.onchange = () => {
      this.held = false
      this.remember()
    }
    parent.append(this.element)
  }

  // Python's first answer is built from its idea of the URL. The browser's is the true one.
  open(answer) {
    this.channel.values = readAddress()
    if (answer.seq === 0 && same(answer.asked, this.channel.values)) this.take(answer)
    else this.channel.flush()
  }

  take(answer) {
    if (answer.frame.json) this.arrange(JSON.parse(answer.frame.json))
    this.controls.show(answer.values, this.channel.changed)
    for (const [name, part] of Object.entries(answer.panels)) this.panels.get(name).take(part)
    if (answer.notices.length) {
      setText(this.notice, answer.notices.join(" "))
      clearTimeout(this.noticeTimer)
      this.noticeTimer = setTimeout(() => setText(this.notice, ""), NOTICE_MS)
    }
    this.channel.settle(answer)
    this.element.ariaBusy = !!this.channel.flying || Object.values(answer.panels).some(part => "progress" in part)
    if (!this.held) this.remember()
    this.drawSoon()
  }

  remember() {
    if (location.pathname === this.path) writeAddress(this.channel.newest)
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
      delete this.channel.has[name]
    }
    for (const name of names.filter(name => !this.panels.has(name)))
      this.panels.set(name, new Panel(name, clickable.includes(name) && (at => this.channel.click({ panel: name, at }))))
    this.rows.replaceChildren(...rows.map(({ panels, widths, height }) => {
      const row = make("div", { className: height ? "row" : "row text" }, ...panels.map(name => this.panels.get(name).element))
      row.style.setProperty("--columns", panels.map((_, i) => `minmax(0, ${widths[i] ?? 1}fr)`).join(" "))
      row.style.setProperty("--height", height)
      return row
    }))
  }

  // Drawing waits for the next request to leave, so that Python works meanwhile.
  drawSoon() {
    clearTimeout(this.drawTimer)
    if (this.channel.flying) this.drawTimer = setTimeout(() => this.draw())
    else this.draw()
  }

  // All text is written before any size is read, so the page is laid out once.
  draw() {
    const due = [...this.panels.values()].filter(panel => panel.outdated)
    due.forEach(panel => panel.write(name => this.colour(name)))
    const charts = due.map(panel => panel.view).filter(view => view.plot)
    charts.map(chart => chart.plot.measure()).forEach((size, i) => charts[i].draw(size))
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
    this.drawSoon()
  }

  close() {
    this.channel.close()
    clearTimeout(this.drawTimer)
    this.panels.forEach(panel => panel.close())
  }
}

// Streamlit calls this with every answer, and when the theme changes.
export default function ({ parentElement, data, setStateValue }) {
  const opening = !parentElement.board, board = (parentElement.board ??= new Board(parentElement, data.seq))
  board.channel.post = request => setStateValue("request", request)
  board.followTheme()
  if (opening) board.open(data)
  else if (board.channel.accepts(data)) board.take(data)
  return () => board.close()
}
