// A slide's words and choices, as the projector and the phones show them.
/** @import { PublicSlide } from "./types" */
import { kit, redraw } from "./kit.js"

const EMPHASIS = /(\*\*[^*]+\*\*|(?<![\w*])\*[^\s*](?:[^*]*[^\s*])?\*(?![\w*])|`[^`]+`)/

/**
 * Markdown's bold, italics and code. All else, HTML included, stays text.
 * @param {string} text
 */
const emphasised = text =>
  text.split(EMPHASIS).map((piece, at) => {
    if (at % 2 === 0) return piece
    if (piece.startsWith("**")) return kit.make("b", {}, piece.slice(2, -2))
    return kit.make(piece.startsWith("`") ? "code" : "em", {}, piece.slice(1, -1))
  })

/** @param {number} index */
export const letter = index => String.fromCharCode(65 + index)

export class Banner {
  #words = kit.make("p")
  #choices = kit.make("div", { className: "choices" })
  status = kit.make("span", { className: "status" })
  buttons = kit.make("div", { className: "buttons-of-lecture" })
  element = kit.make(
    "div",
    { className: "banner lecture", "data-banner": "tour" },
    this.#words,
    this.#choices,
    kit.make("footer", {}, this.status, this.buttons),
  )

  /**
   * @param {PublicSlide | null} slide
   * @param {object} state
   * @param {boolean} [state.faded] The settings have left the slide's.
   * @param {string} [state.status]
   * @param {number[]} [state.tally]
   * @param {number | null} [state.vote] This browser's.
   * @param {(choice: number) => void} [state.choose] Without it, the choices cannot be pressed.
   */
  show(slide, { faded = false, status = "", tally, vote, choose }) {
    const { title = "", words = "", choices = [], correct = [], asking = false } = slide ?? {}
    this.element.classList.toggle("faded", faded)
    this.element.classList.toggle("asking", asking)
    redraw(this.status, status, () => [status])
    redraw(this.#words, [title, words], () => [kit.make("strong", {}, title), " ", ...emphasised(words)])
    const total = tally?.reduce((sum, count) => sum + count, 0) || 1
    redraw(this.#choices, [slide?.question, choices, correct, tally, vote, !!choose], () =>
      choices.map((text, at) => {
        const right = correct.includes(at)
        const mark = right ? kit.make("b", { role: "img", ariaLabel: kit.say("right") }, "✓") : letter(at)
        const parts = [kit.make("span", { className: "mark" }, mark), kit.make("span", {}, ...emphasised(text))]
        const choice = choose
          ? kit.make("button", { type: "button", ariaPressed: at === vote, onclick: () => choose(at) }, ...parts)
          : kit.make("div", {}, ...parts)
        choice.className = `choice ${right ? "right" : ""} ${at === vote ? "mine" : ""}`
        if (tally) choice.append(kit.make("span", { className: "count" }, String(tally[at])))
        choice.style.setProperty("--share", `${(100 * (tally?.[at] ?? 0)) / total}%`)
        return choice
      }),
    )
  }
}
