// Around the charts: the toolbar, the scenarios, the banners, and the keys that work anywhere.
import { only, spell, stored } from "./address.js"
import { code, share } from "./dialogs.js"
import { button, make } from "./dom.js"
import { say } from "./words.js"

export class Tools {
  bar = make("div", { className: "tools", role: "toolbar" })
  chips = make("div", { className: "chips", role: "group" })
  banners = make("div", { className: "banners", "aria-live": "polite" })

  constructor(board) {
    this.board = board
    document.onkeydown = event => this.press(event)
  }

  build({ languages, lang, scenarios, tour, scripted }) {
    const { board } = this, toggle = (word, value) =>
      button(say(word), () => board.change({ [word]: word in board.channel.newest ? null : value() }))
    const lesson = () => only(board.linked(), name => board.controls.controls.has(name))
    const [other, name] = Object.entries(languages).find(([each]) => each !== lang)
    this.toggles = { pin: toggle("pin", () => spell(lesson()) || "-"), present: toggle("present", () => "1") }
    this.bar.ariaLabel = say("tools")
    this.bar.replaceChildren(
      this.toggles.pin,
      button(say("share"), () => board.attempt(() => share(board))),
      scripted ? button(say("code"), () => board.attempt(() => code(board))) : "",
      button(say("tour"), () => board.go(JSON.parse(stored("tour") || "null") ?? tour)),
      this.toggles.present,
      Object.assign(button(name, () => board.change({ lang: other })), { lang: other }))
    const choose = values => board.go({ page: board.page, values: { ...only(board.channel.newest, name => name === "hide"), ...values } })
    const pinned = () => only(board.channel.newest, name => name === "pin")
    this.chips.ariaLabel = say("scenarios")
    this.chips.replaceChildren(
      ...scenarios.map(({ name, title, values }) => Object.assign(button(title, () => choose({ ...values, ...pinned(), scenario: name })), { name })),
      Object.assign(button(say("reset"), () => choose({})), { className: "reset" }))
  }

  show({ query, banners }) {
    const text = JSON.stringify([banners, query.pin, query.present])
    if (text === this.shown) return
    this.shown = text
    for (const [name, element] of Object.entries(this.toggles)) element.ariaPressed = name in query
    const current = banners.some(({ setting, faded }) => setting === "scenario" && !faded) && query.scenario
    for (const chip of this.chips.querySelectorAll("[name]")) chip.ariaPressed = chip.name === current
    this.beat = banners.find(({ setting }) => setting === "tour")
    if (this.beat) stored("tour", this.beat.next ? JSON.stringify(this.beat.here) : "")  // for Tour to resume
    this.board.element.classList.toggle("touring", !!this.beat)
    document.documentElement.classList.toggle("asking", !!this.beat?.asking)
    this.banners.replaceChildren(...banners.map(banner => this.banner(banner)))
  }

  banner({ setting, label, text, faded, asking, start, back, next }) {
    const step = (name, word, to) => Object.assign(button(say(word), () => this.board.go(to)), { name, disabled: !to })
    return make("div", { className: `banner ${faded ? "faded" : ""} ${asking ? "asking" : ""}`, "data-banner": setting },
      make("p", {}, make("strong", {}, label), " ", text),
      ...(setting === "tour" ? [Object.assign(step("restart", "", back && start), { textContent: "⇤", ariaLabel: say("restart"), title: say("restart") }), step("back", "back", back), step("next", asking ? "reveal" : "next", next)] : []),
      Object.assign(button("×", () => this.board.change({ [setting]: null })), { ariaLabel: say("close"), className: "dismiss" }))
  }

  press(event) {
    const { board } = this, { key, target } = event
    if (!board.element.isConnected || event.ctrlKey || event.metaKey || event.altKey) return
    if (event.repeat) board.hold()
    if (document.querySelector("dialog[open], :popover-open")) return
    if (this.beat && (key === "PageDown" || key === "PageUp")) {
      event.preventDefault()  // a clicker must not move the slider that has the focus
      const to = key === "PageDown" ? this.beat.next : this.beat.back
      if (to) board.go(to)
    } else if (key === "Escape" && "full" in board.channel.newest) {
      board.change({ full: null })
    } else if (key.toLowerCase() === "n" && !target.matches("input[type=text], textarea, select")) {
      const { element } = board.controls.controls.get("seed") ?? {}
      if (element && !element.hidden) element.querySelector("button").click()
    }
  }
}
