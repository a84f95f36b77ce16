// The board: controls on one side, panels on the other. It knows nothing about models.
import { entryValues, leaveAddress, only, readAddress, withLasting, writeAddress } from "./address.js"
import { Channel } from "./channel/channel.js"
import { SocketSource } from "./channel/socket.js"
import { Controls } from "./controls.js"
import { chartMenu } from "./dialogs.js"
import { make, setText } from "./dom.js"
import { rememberFocus } from "./focus.js"
import { showLecture } from "./lecture/hall.js"
import { showOutage } from "./outage.js"
import { Panel } from "./panels.js"
import { ready } from "./plot.js"
import { Tools } from "./tools.js"
import { greeting, made, restoreUploads, save } from "./transfers.js"
import { learn, say } from "./words.js"

const NOTICE_MS = 8000, ADDRESS_MS = 150, CROWDED = 6, DRAW_MS = 30

// Until a room says what to show, no panel is asked for: the page's default view may be a question's answer.
function firstValues() {
  const values = readAddress()
  return values.room ? { ...values, panels: "none" } : values
}

export class Board {
  panels = new Map()
  colours = new Map()
  path = location.pathname
  title = make("h1")
  // Presenter mode has no navigation bar, so the title becomes a menu.
  pages = make("select", { className: "pages", onchange: () => this.go({ page: this.pages.value }) })
  lead = make("p", { className: "lead" })
  rows = make("div", { className: "rows" })
  notice = make("p", { className: "notice", role: "status", onclick: () => this.tell("") })
  column = make("div", { className: "column" })
  tabs = make("div", { className: "views" })
  tools = new Tools(this)

  // `site.tools` names the tools on offer, from ui/board/tools.py. In a lecture's exported file,
  // `site.handout` has the deck, and takes the place of the server and of the address.
  constructor(parent, page, site, values = firstValues()) {
    Object.assign(this, { page, site, handout: site.handout })
    this.inRoom = !!values.room
    const source = this.handout?.source() ?? new SocketSource({
      url: new URL("live", import.meta.url).href.replace(/^http/, "ws"),
      greeting,
      restore: restoreUploads,
      onReachable: up => this.reach(up),
    })
    this.channel = new Channel(source, { page, locale: navigator.language }, values, (...news) => ready.then(() => this.take(...news)))
    const { bar, chips, banners } = this.tools
    const main = make("div", { className: "main" }, make("div", { className: "strip" }, this.tabs, chips), this.rows, banners)
    const className = new URLSearchParams(location.search).get("embed") === "true" ? "board embedded" : "board"
    this.element = parent.appendChild(make("div", { className, "data-page": page }, bar, this.column, main, this.notice))
    this.element.classList.toggle("in-room", this.inRoom)
    window.onpopstate = () => !this.handout && location.pathname === this.path && this.element.isConnected && this.back()
    this.element.onpointerup = this.element.onkeyup = () => this.release()
  }

  offers(tool) {
    return this.site.tools.includes(tool)
  }

  reach(up) {
    if (!this.offline === up) return
    showOutage((this.offline = !up))
    this.tell("")
  }

  take(answer, moved) {
    if (this.closed) return
    const restoreFocus = rememberFocus(this.element)
    if (answer.frame.stamp !== this.stamp) this.arrange(JSON.parse(answer.frame.json))
    this.stamp = answer.frame.stamp
    this.controls.show(answer.values, { ...moved, ...this.channel.changed })
    this.tools.show(answer)
    restoreFocus()
    const told = new Set()  // one cause often stops every panel, and is worth saying once
    for (const [name, part] of Object.entries(answer.panels)) {
      this.panels.get(name).take(told.has(part.error) ? { error: "" } : part)
      if (part.error) told.add(part.error)
    }
    if (answer.notices.length) this.tell(answer.notices.join(" "))
    // The first answer after a frame is drawn at once, while the browser would be idle. Answers can
    // come faster than frames, and of the rest only the last is drawn.
    if (!this.frame) this.draw()
    this.drawSoon()
    this.remember()
    if (this.streamlit && this.lang !== (this.told ?? this.streamlit.data.lang)) this.streamlit.setStateValue("lang", (this.told = this.lang))
  }

  change(changes) {
    this.touched ||= !("lang" in changes)
    this.channel.change(changes)
    this.element.ariaBusy = true
    this.remember()
  }

  // Back or Forward, between the views of this page.
  back() {
    const values = entryValues()
    this.view = values.view ?? this.firstView
    this.go({ page: this.page, values })
  }

  click(click) {
    this.touched = true
    if (click.to) this.hold()
    this.channel.click(click)
    this.element.ariaBusy = true
  }

  // To exactly these settings, on this page or on another. Without any, that page keeps its own.
  go({ page, values }) {
    this.held = clearTimeout(this.held)
    this.controls?.stop()
    if (page === this.page) {
      this.change({ ...Object.fromEntries(Object.keys(this.channel.newest).map(name => [name, null])), ...withLasting(values) })
      return void (this.touched = false)
    }
    if (this.inRoom || this.handout) return this.replace(page, withLasting(values))
    this.remember()
    leaveAddress(this.linked(), values)
    this.element.ariaBusy = this.leaving = true
    this.streamlit.setTriggerValue("go", page)
  }

  // A whole hall changes page at once, which would queue for Streamlit. So phones only swap their
  // board, as an exported file does.
  replace(page, values) {
    const parent = this.element.parentElement
    this.close()
    this.element.remove()
    const next = Object.assign((parent.board = new Board(parent, page, this.site, values)), { streamlit: this.streamlit, told: this.told })
    next.followTheme()
    if (next.inRoom) showLecture(next.tools.stage)
  }

  about(request) {
    return { page: this.page, values: this.channel.newest, ...request }
  }

  async attempt(action) {
    try {
      await action()
    } catch ({ message }) {
      this.tell(message)
    }
  }

  async download(name, request) {
    this.tell(say("preparing", { name }), 0)
    save(name, await (await made(this.about(request))).blob())
    this.tell("")
  }

  tell(text, duration = NOTICE_MS) {
    setText(this.notice, text || (this.offline ? say("offline") : ""))
    clearTimeout(this.noticeTimer)
    if (text && duration) this.noticeTimer = setTimeout(() => this.tell(""), duration)
  }

  // The settings that belong in a link.
  linked() {
    const secret = (this.controls?.specs ?? []).filter(spec => spec.private).map(spec => spec.name)
    return only(this.channel.newest, name => !secret.includes(name))
  }

  // At once, or a quick reload would undo the change.
  remember() {
    if (this.held || this.leaving || !this.controls) return
    if (this.handout) return this.handout.remember(this.channel.newest)
    // The room says what to show, so a reload needs only its code.
    if (this.inRoom) return writeAddress(this.path, only(this.channel.newest, name => ["room", "lang"].includes(name)), {})
    const values = this.linked(), view = values.view ?? this.firstView, newView = !!this.view && view !== this.view
    writeAddress(this.path, values, only(this.channel.newest, name => !(name in values)), newView && !values.tour)
    this.view = view
  }

  // Browsers limit how often the address may change, so a drag writes it only when it pauses or ends.
  hold() {
    clearTimeout(this.held)
    this.held = setTimeout(() => this.release(), ADDRESS_MS)
  }

  release() {
    this.held = clearTimeout(this.held)
    this.remember()
  }

  arrange(frame) {
    if (frame.lang !== this.lang) this.speak(frame)
    setText(this.title, frame.title)
    setText(this.lead, frame.lead)
    this.controls.configure(frame.controls)
    this.firstView = frame.controls.find(({ name }) => name === "view")?.options[0][0]
    const layout = JSON.stringify([frame.rows, frame.present])
    if (layout !== this.layout) this.place(frame)
    this.layout = layout
  }

  // At the start, and after a switch of language.
  speak(frame) {
    learn((this.lang = frame.lang), frame.words)
    this.pages.ariaLabel = say("page")
    this.column.replaceChildren(this.title, this.offers("pages") ? this.pages : "", this.tools.aside, this.lead)
    this.tabs.replaceChildren()
    this.controls = new Controls(this.column, this.tabs, this)
    this.tools.build(frame)
    this.tools.shown = null
  }

  place({ rows, clickable, draggable, present }) {
    const names = rows.flatMap(row => row.panels)
    this.element.classList.toggle("present", present)
    // On the document, so that it outlasts the gap between two pages' boards.
    document.documentElement.classList.toggle("bare", this.element.matches(".present, .embedded, .in-room"))
    this.element.classList.toggle("crowded", rows.filter(row => row.height).flatMap(row => row.panels).length > CROWDED)
    this.controls.fit(present)
    for (const [name, panel] of this.panels) {
      if (names.includes(name)) continue
      panel.close()
      this.panels.delete(name)
    }
    for (const name of names.filter(name => !this.panels.has(name)))
      this.panels.set(name, new Panel(name, {
        click: clickable.includes(name) && (at => this.click({ panel: name, at })),
        drag: draggable.includes(name) && ((at, to) => this.click({ panel: name, at, to })),
        edit: (key, text) => this.click({ panel: name, key, text }),
        download: file => this.attempt(() => this.download(file, { file })),
        menu: (anchor, picture) => chartMenu(this, name, anchor, picture),
      }))
    this.rows.replaceChildren(...rows.map(({ panels, widths, height }) => {
      const row = make("div", { className: height ? "row" : "row text" }, ...panels.map(name => this.panels.get(name).element))
      row.style.setProperty("--columns", panels.map((_, i) => `minmax(0, ${widths[i] ?? 1}fr)`).join(" "))
      row.style.setProperty("--height", height)
      return row
    }))
  }

  // A chart whose axes move is slow to draw. Those that do not fit in one frame go first in the next.
  draw() {
    const end = (this.deadline ??= performance.now() + DRAW_MS)
    const waiting = [...this.panels.values()].filter(panel => panel.outdated).sort((a, b) => a.outdated - b.outdated)
    for (const panel of waiting) if (panel.kind !== "Chart" || performance.now() < end) panel.draw(name => this.colour(name))
  }

  drawSoon() {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = null
      this.draw()
      this.deadline = null
      const behind = [...this.panels.values()].some(panel => panel.outdated)
      if (behind) this.drawSoon()
      this.element.ariaBusy = behind || this.channel.busy || !!this.leaving
    })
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
    this.panels.forEach(panel => panel.outdate())
    if (this.panels.size) this.drawSoon()
  }

  close() {
    this.release()
    this.closed = true
    this.channel.close()
    cancelAnimationFrame(this.frame)
    this.panels.forEach(panel => panel.close())
  }
}

// Streamlit calls this when the page opens, and again when the theme or the language changes.
export default function (streamlit) {
  const parent = streamlit.parentElement, board = (parent.board ??= new Board(parent, streamlit.data.page, { tools: streamlit.data.tools }))
  board.streamlit = streamlit
  board.pages.replaceChildren(...streamlit.data.pages.map(([name, title]) => new Option(title, name, false, name === board.page)))
  board.followTheme()
  if (board.controls) board.remember()
  return () => parent.board.close()
}
