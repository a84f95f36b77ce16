// Write a lecture in the browser: collect views as steps, edit their words and order, and download the file.
/** @import { Draft, Section } from "./draft.js" */
/** @import { Presenter } from "./presenter.js" */
import { join, split, stepAt } from "./draft.js"
import { dismiss, icon, inBrowser, inTab, kit, line, redraw } from "./kit.js"
import { DRAFT, Refusal, read } from "./library.js"
import { POSITION } from "./presenter.js"

const CHECK_MS = 400

export class Editor {
  #banner = kit.make("div", { className: "banner", "data-banner": "draft" })
  #collecting = !!inTab.get("collecting")
  #presenter

  /** @param {Presenter} presenter */
  constructor(presenter) {
    this.#presenter = presenter
  }

  get #draft() {
    return split(inBrowser.get(DRAFT) ?? `# ${kit.say("untitled")}\nVersion: 1`)
  }

  /** @param {Draft} draft */
  #save(draft) {
    if (!inBrowser.set(DRAFT, join(draft))) this.#presenter.stage.tell(kit.say("noStorage"))
    this.draw()
  }

  /** @param {boolean} collecting Whether "Add this view" is offered on every page. */
  collect(collecting) {
    this.#collecting = collecting
    inTab.set("collecting", collecting)
    this.draw()
  }

  draw() {
    if (!this.#collecting) return this.#banner.remove()
    const { banners } = this.#presenter.stage
    if (this.#banner.parentNode !== banners) banners.append(this.#banner)
    const { title, steps } = this.#draft
    const canReveal = !!steps.length && !/^###/m.test(steps.at(-1)?.body ?? "")
    redraw(this.#banner, [title, steps.length, canReveal], () => [
      kit.make("p", {}, kit.make("strong", {}, title), " ", kit.say("stepCount", { count: steps.length })),
      kit.make("button", { className: "primary", onclick: () => this.#add(false) }, kit.say("addView")),
      kit.make("button", { disabled: !canReveal, onclick: () => this.#add(true) }, kit.say("addReveal")),
      kit.button(kit.say("edit"), () => this.open()),
      dismiss("close", () => this.collect(false)),
    ])
  }

  /** @param {boolean} asReveal Add the view on screen to the last step, and not as a new one. */
  #add(asReveal) {
    const [draft, { stage }] = [this.#draft, this.#presenter]
    const values = Object.entries(stage.values()).filter(([name]) => ![...POSITION, "lang", "present"].includes(name))
    const search = kit.spell(Object.fromEntries(values))
    const { panels, controls } = stage.shown()
    // The names are spelt out, so that the lecturer need only delete those that the step can do without.
    const body = [
      `/${stage.page.replaceAll("_", "-")}${search && "?"}${search}`,
      `Show: ${panels.join(", ")}`,
      `Controls: ${controls.join(", ") || "none"}`,
    ].join("\n")
    const last = draft.steps.at(-1)
    if (asReveal && last) last.body += `\n\n### Reveal\n${body}`
    else draft.steps.push({ title: kit.say("stepNumber", { number: draft.steps.length + 1 }), body })
    this.#save(draft)
  }

  /** @param {string} [text] A lecture that is to replace the draft. */
  open(text) {
    if (text) {
      const loses = this.#draft.steps.length && join(this.#draft) !== join(split(text))
      if (loses && !confirm(kit.say("replaceDraft"))) return
      this.#save(split(text))
    }
    this.collect(true)
    const draft = this.#draft
    const cards = kit.make("div", { className: "cards" })
    const problem = kit.make("p", { className: "problem", role: "status" })
    let timer = 0

    const check = async () => {
      const text = join(draft)
      const error = await read(text).then(
        () => undefined,
        error => error,
      )
      if (text !== join(draft)) return
      problem.textContent = error?.message ?? ""
      const wrong = error instanceof Refusal ? stepAt(draft, error.line) : -1
      for (const [at, card] of [...cards.children].entries()) card.classList.toggle("wrong", at === wrong)
      return !error
    }
    const changed = () => {
      this.#save(draft)
      clearTimeout(timer)
      timer = setTimeout(check, CHECK_MS)
    }
    /** @type {(section: Section, key: keyof Section, ariaLabel: string) => HTMLElement} */
    const field = (section, key, ariaLabel) => {
      const box = key === "title" ? kit.make("input", { type: "text" }) : kit.make("textarea", { rows: 6 })
      box.oninput = () => {
        section[key] = box.value
        changed()
      }
      return Object.assign(box, { value: section[key], ariaLabel })
    }
    /** @type {(from: number, to?: number) => void} Without `to`, the step is removed. */
    const move = (from, to) => {
      const taken = draft.steps.splice(from, 1)
      if (to !== undefined) draft.steps.splice(to, 0, ...taken)
      changed()
      list()
      cards.children[to ?? from]?.querySelector("input")?.focus()
    }
    /** @type {(step: Section, at: number) => HTMLElement} */
    const card = (step, at) => {
      const up = icon("↑", "up", () => move(at, at - 1))
      const down = icon("↓", "down", () => move(at, at + 1))
      const remove = icon("×", "remove", () => confirm(kit.say("removeStep", step)) && move(at))
      up.disabled = at === 0
      down.disabled = at === draft.steps.length - 1
      const title = field(step, "title", kit.say("stepTitle", { number: at + 1 }))
      const body = field(step, "body", kit.say("stepText", { number: at + 1 }))
      return kit.make("section", {}, line(title, up, down, remove), body)
    }
    const list = () => cards.replaceChildren(...draft.steps.map(card))
    const start = async () => {
      if (!(await check())) return
      dialog.close()
      this.collect(false)
      await this.#presenter.start(DRAFT)
    }
    const download = () => kit.save(`${draft.title || "lecture"}.md`, new Blob([join(draft)]))

    list()
    const dialog = this.#presenter.stage.open(
      kit.say("draft"),
      line(field(draft, "title", kit.say("lectureTitle"))),
      kit.make("p", { className: "detail" }, kit.say("syntax")),
      cards,
      problem,
      line(kit.button(kit.say("start"), start), kit.button(kit.say("save"), download)),
    )
    check()
  }
}
