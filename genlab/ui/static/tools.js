// Around the charts: the toolbar, the scenarios, the banners, and the keys that work anywhere.
import { only, spell } from "./address.js"
import { code, open, share, shared } from "./dialogs.js"
import { button, make } from "./dom.js"
import { chooseLecture, showLecture, startTour, turn } from "./lecture/hall.js"
import { kit } from "./lecture/kit.js"
import { save } from "./transfers.js"
import { say } from "./words.js"

Object.assign(kit, { button, make, save, say, shared, spell })

const same = (one = "", other = "") => one.toLowerCase() === other.toLowerCase() || Number(one || NaN) === Number(other)

export class Tools {
  bar = make("div", { className: "tools", role: "toolbar" })
  chips = make("div", { className: "chips", role: "group" })
  remarks = make("div")
  lecture = make("div")
  banners = make("div", { className: "banners", "aria-live": "polite" }, this.lecture, this.remarks)
  aside = make("div")

  constructor(board) {
    this.board = board
    document.onkeydown = event => this.press(event)
    // lecture/types.d.ts describes this.
    this.stage = {
      get page() { return board.page },
      get handout() { return board.handout?.deck },
      banners: this.lecture,
      aside: this.aside,
      values: () => board.linked(),
      differs: values => {
        const { query, values: all } = this.answer
        return board.controls.specs.some(({ name }) => (name in values ? !same(values[name], all[name]) : name in query))
      },
      shown: () => ({ panels: [...board.panels.keys()], controls: board.controls.specs.filter(spec => spec.shown).map(spec => spec.name) }),
      touched: () => board.touched,
      leaving: () => !!board.leaving || !board.element.isConnected,
      go: to => board.go(to),
      change: changes => board.change(changes),
      tell: text => board.tell(text),
      attempt: action => board.attempt(action),
      open: (...content) => open(board, ...content),
    }
  }

  build({ languages, lang, scenarios, scripted }) {
    const { board } = this, toggle = (word, value) =>
      button(say(word), () => board.change({ [word]: word in board.channel.newest ? null : value() }))
    const lesson = () => only(board.linked(), name => board.controls.controls.has(name))
    const [other, name] = Object.entries(languages).find(([each]) => each !== lang)
    this.toggles = { pin: toggle("pin", () => spell(lesson()) || "-"), present: toggle("present", () => "1") }
    this.bar.ariaLabel = say("tools")
    const buttons = {
      pin: this.toggles.pin,
      share: button(say("share"), () => board.attempt(() => share(board))),
      code: scripted ? button(say("code"), () => board.attempt(() => code(board))) : "",
      tour: button(say("tour"), startTour),
      lectures: button(say("lectures"), () => board.attempt(() => chooseLecture(this.stage))),
      present: this.toggles.present,
      language: Object.assign(button(name, () => board.change({ lang: other })), { lang: other }),
    }
    this.bar.replaceChildren(...Object.values(only(buttons, tool => board.offers(tool) && (!board.inRoom || tool === "language"))))
    this.bar.hidden = !this.bar.children.length
    this.chips.hidden = !board.offers("scenarios")
    const choose = values => board.go({ page: board.page, values: { ...only(board.channel.newest, name => name === "hide"), ...values } })
    const pinned = () => only(board.channel.newest, name => name === "pin")
    this.chips.ariaLabel = say("scenarios")
    this.chips.replaceChildren(
      ...scenarios.map(({ name, title, values }) => Object.assign(button(title, () => choose({ ...values, ...pinned(), scenario: name })), { name })),
      Object.assign(button(say("reset"), () => choose({})), { className: "reset" }))
  }

  show(answer) {
    const { query, banners } = (this.answer = answer)
    showLecture(this.stage)
    const text = JSON.stringify([banners, query.pin, query.present])
    if (text === this.shown) return
    this.shown = text
    for (const [name, element] of Object.entries(this.toggles)) element.ariaPressed = name in query
    const current = banners.some(({ setting, faded }) => setting === "scenario" && !faded) && query.scenario
    for (const chip of this.chips.querySelectorAll("[name]")) chip.ariaPressed = chip.name === current
    this.remarks.replaceChildren(...banners.map(banner => this.banner(banner)))
  }

  banner({ setting, label, text, faded }) {
    return make("div", { className: `banner ${faded ? "faded" : ""}`, "data-banner": setting },
      make("p", {}, make("strong", {}, label), " ", text),
      Object.assign(button("×", () => this.board.change({ [setting]: null })), { ariaLabel: say("close"), className: "dismiss", hidden: !!this.board.handout }))
  }

  press(event) {
    const { board } = this, { key, target } = event
    if (!board.element.isConnected || event.ctrlKey || event.metaKey || event.altKey) return
    if (event.repeat) board.hold()
    if (document.querySelector("dialog[open], :popover-open")) return
    if ("tour" in board.channel.newest && (key === "PageDown" || key === "PageUp")) {
      event.preventDefault()  // a clicker must not move the slider that has the focus
      turn(key === "PageDown" ? 1 : -1)
    } else if (key === "Escape" && board.offers("fill") && "full" in board.channel.newest) {
      board.change({ full: null })
    } else if (key.toLowerCase() === "n" && !target.matches("input[type=text], textarea, select")) {
      const { element } = board.controls.controls.get("seed") ?? {}
      if (element && !element.hidden) element.querySelector("button").click()
    }
  }
}
