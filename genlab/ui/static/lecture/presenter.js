// Gives a lecture: finds the slide that the address names, and moves on from it.
/** @import { Deck, Slide, Stage } from "./types" */
import { Banner, letter } from "./banner.js"
import { Host } from "./host.js"
import { dismiss, icon, inTab, kit, redraw, token } from "./kit.js"
import { lastCopy, load, Refusal, TOUR } from "./library.js"

const REREAD_MS = 2000
const PLAY_MS = 4000
/** The link parameters that a lecture sets beside a page's own. */
export const POSITION = ["lecture", "tour", "move", "panels", "controls", "conceal"]

/** @param {number} ms */
const pause = ms => new Promise(resolve => setTimeout(resolve, ms))

export class Presenter {
  /** @type {Slide | undefined} */
  slide
  #name = TOUR
  /** @type {Deck | undefined} */
  #deck
  /** Which lecture is loaded or on its way, in which language, and whether with notes. */
  #wanted = ""
  /** @type {Promise<unknown>} */
  #loading = Promise.resolve()
  #problem = ""
  /** @type {Slide | undefined} The one whose slider is running. */
  #playing
  /** @type {Slide | undefined} The one that shows its tally before Reveal. */
  #tallied
  /** @type {Map<string, number>} What the reader of an exported file chose, by question. */
  #chosen = new Map()
  #banner = new Banner()
  #host = new Host(this)
  #notes = new BroadcastChannel(`genlab:${token(inTab, "notes-window")}`)

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage
    this.#notes.onmessage = ({ data }) => (data === "hello" ? this.#prompt() : this.turn(data === "next" ? 1 : -1))
    addEventListener("input", () => (this.#playing = undefined))
    setInterval(() => this.slide && this.#name !== TOUR && this.#reread(), REREAD_MS)
  }

  get slides() {
    return this.#deck?.slides ?? []
  }

  /** @param {Stage} stage Its answer has just been shown. */
  show(stage) {
    this.stage = stage
    const { tour, lecture = TOUR } = stage.values()
    if (tour && !stage.leaving()) this.#want(lecture)
    this.#locate()
  }

  /** @param {string} name Start this lecture, or resume it where this tab left it. */
  async start(name) {
    this.#wanted = ""
    await this.#want(name)
    const left = inTab.get(`left:${name}`)
    const slide = this.slides.find(({ position }) => position === left) ?? this.slides[0]
    if (slide) this.#go(slide)
  }

  /** @param {1 | -1} direction Page Down or Page Up. */
  async turn(direction) {
    await this.#loading
    const { slide } = this
    if (!slide || this.stage.leaving()) return
    if (direction > 0 && this.#playing) return this.#go(slide)
    if (direction > 0 ? this.#tallyIsNext : this.#tallied === slide) {
      this.#tallied = direction > 0 ? slide : undefined
      return this.draw()
    }
    const to = this.#beside(direction)
    if (to) await (direction > 0 && to.frames.length ? this.#play(to) : this.#go(to))
  }

  /** @param {number} offset */
  #beside(offset) {
    return this.slide && this.slides[this.slides.indexOf(this.slide) + offset]
  }

  get #revealIsNext() {
    return !!this.slide?.asking && this.#beside(1)?.position !== this.slide.position
  }

  get #tallyIsNext() {
    return this.#host.isOpen && this.#revealIsNext && !!this.slide?.question && this.#tallied !== this.slide
  }

  get #nextWord() {
    return this.#tallyIsNext ? "showTally" : this.#revealIsNext ? "reveal" : "next"
  }

  /** @param {string} name */
  #want(name) {
    const notes = !!inTab.get("notes")
    const wanted = JSON.stringify([name, document.documentElement.lang, notes])
    if (wanted === this.#wanted) return this.#loading
    if (name !== this.#name) this.#deck = this.slide = undefined
    this.#wanted = wanted
    this.#name = name
    this.#problem = ""
    this.#loading = this.#fetch().then(deck => {
      if (wanted !== this.#wanted) return
      this.#deck = deck ?? this.#deck
      this.#locate()
    })
    return this.#loading
  }

  /** A mistake that is typed in mid-lecture, or a server that is away, must not stop the lecture. */
  async #fetch() {
    if (this.stage.handout) return this.stage.handout
    const name = this.#name
    try {
      const { deck } = await load(name, !!inTab.get("notes"))
      this.#problem = ""
      return deck
    } catch (error) {
      const copy = lastCopy(name)?.deck
      const { message: problem } = /** @type {Error} */ (error)
      if (problem !== this.#problem && (error instanceof Refusal || !copy))
        this.stage.tell(copy ? kit.say("lastCopy", { problem }) : problem)
      this.#problem = problem
      return copy
    }
  }

  /** After an edit, stay with the same step. Its position may now belong to another step's answer. */
  async #reread() {
    const wanted = this.#wanted
    const deck = await this.#fetch()
    const old = this.slide
    if (!deck || !old || wanted !== this.#wanted || this.stage.leaving()) return
    if (JSON.stringify(deck) === JSON.stringify(this.#deck)) return
    const namesakes = deck.slides.filter(({ title }) => title === old.title)
    const step = (namesakes.find(each => each.step === old.step) ?? namesakes[0] ?? old).step
    const own = deck.slides.filter(each => each.step === step)
    const same = own.find(({ asking, move }) => asking === old.asking && move === old.move)
    const slide = same ?? own[0] ?? deck.slides[0]
    this.#deck = deck
    /** @param {Slide} each */
    const view = each => JSON.stringify([each.page, each.values, each.position, each.move])
    if (slide && view(slide) !== view(old)) this.#go(slide)
    else this.#locate()
  }

  #locate() {
    if (this.stage.leaving()) return
    const { tour, move = "0", lecture = TOUR } = this.stage.values()
    const here = this.slides.find(each => each.position === Number(tour) && each.move === Number(move))
    this.#arrive(lecture === this.#name && here?.page === this.stage.page ? here : undefined)
  }

  /** @param {Slide | undefined} slide */
  #arrive(slide) {
    if (slide !== this.slide) {
      this.slide = slide
      this.#tallied = undefined
      if (slide) {
        inTab.set(`left:${this.#name}`, this.#beside(1) ? slide.position : null)
        this.#host.publish(slide)
      }
    }
    this.draw()
  }

  /**
   * @param {Slide} slide
   * @param {Record<string, string>} [frame] Where its slider is, on the way there.
   */
  #go(slide, frame) {
    const { pin } = this.stage.values()
    /** @type {Record<string, string>} */
    const values = { ...slide.values, ...frame, tour: String(slide.position) }
    if (pin && slide.step === this.slide?.step && slide.page === this.stage.page) values.pin ??= pin
    if (slide.move) values.move = String(slide.move)
    if (this.#name !== TOUR) values.lecture = this.#name
    this.#playing = frame && slide
    this.stage.go({ page: slide.page, values })
    this.#arrive(slide)
  }

  /** @param {Slide} slide */
  async #play(slide) {
    const start = performance.now()
    const { frames } = slide
    this.#go(slide, frames[0])
    // By the clock, so that a slow page skips frames and does not hold up the lecture.
    for (let at = 1; at <= frames.length; at = Math.ceil(((performance.now() - start) / PLAY_MS) * frames.length)) {
      await pause(PLAY_MS / frames.length)
      if (this.#playing !== slide || this.slide !== slide) return
      const frame = frames[at]
      if (frame) this.stage.change(frame)
    }
    this.#go(slide)
  }

  draw() {
    const { slide, stage } = this
    this.#host.draw()
    document.documentElement.classList.toggle("asking", !!slide?.asking)
    if (!slide) return this.#banner.element.remove()
    if (this.#banner.element.parentNode !== stage.banners) stage.banners.prepend(this.#banner.element)
    this.#banner.element.dataset.playing = String(!!this.#playing)
    const tally = this.#host.tally(slide)
    this.#banner.show(slide, {
      faded: !this.#playing && !stage.leaving() && stage.differs(slide.values),
      status: tally && kit.say("answered", { count: tally.reduce((sum, count) => sum + count, 0) }),
      tally: !slide.asking || this.#tallied === slide ? tally : undefined,
      ...(stage.handout && this.#ownAnswer(slide)),
    })
    const [back, next, word] = [this.#beside(-1), this.#beside(1), this.#nextWord]
    const pared = "panels" in slide.values || "controls" in slide.values
    const forLecturer = () => [
      kit.button(kit.say("notes"), () => this.#openNotes()),
      kit.button(kit.say("room"), () => this.stage.attempt(() => this.#host.manage())),
      pared ? icon("⊞", "showAll", () => this.stage.change({ panels: "all", controls: "all" })) : "",
    ]
    const leave = () => this.stage.change(Object.fromEntries(POSITION.map(name => [name, null])))
    redraw(this.#banner.buttons, [!back, !next, word, pared], () => [
      kit.button(kit.say("steps"), () => this.#list()),
      ...(stage.handout ? [] : forLecturer()),
      Object.assign(
        icon("⇤", "restart", () => this.slides[0] && this.#go(this.slides[0])),
        { disabled: !back },
      ),
      Object.assign(
        kit.button(kit.say("back"), () => this.turn(-1)),
        { disabled: !back },
      ),
      Object.assign(
        kit.button(kit.say(word), () => this.turn(1)),
        { disabled: !next, className: "primary" },
      ),
      stage.handout ? "" : dismiss("close", leave),
    ])
    this.#prompt()
  }

  /** @param {Slide} slide The reader chooses before Reveal, and is told after it whether they were right. */
  #ownAnswer({ question, asking, correct }) {
    const vote = this.#chosen.get(question)
    /** @param {number} choice */
    const choose = choice => {
      this.#chosen.set(question, choice)
      this.draw()
    }
    if (asking) return { vote, choose }
    const marked = vote !== undefined && correct.length > 0
    return { vote, status: marked ? kit.say(correct.includes(vote) ? "youWereRight" : "youWereWrong") : "" }
  }

  #list() {
    const firsts = this.slides.filter((slide, at) => slide.step !== this.slides[at - 1]?.step)
    const items = firsts.flatMap((slide, at) => {
      const item = kit.button(`${slide.step}. ${slide.title}`, () => {
        dialog.close()
        this.#go(slide)
      })
      if (slide.step === this.slide?.step) Object.assign(item, { ariaCurrent: "step", autofocus: true })
      return slide.part && slide.part !== firsts[at - 1]?.part ? [kit.make("h3", {}, slide.part), item] : [item]
    })
    const dialog = this.stage.open(this.#deck?.title ?? "", kit.make("nav", { className: "steps" }, ...items))
  }

  #openNotes() {
    const address = new URL(`notes.html#${token(inTab, "notes-window")}`, import.meta.url)
    if (!open(address, address.hash, "popup,width=760,height=640")) return this.stage.tell(kit.say("popupBlocked"))
    inTab.set("notes", true)
    this.#want(this.#name)
  }

  /** Tell the notes window, which alone shows the notes, the answer to come and the running tally. */
  #prompt() {
    const { slide } = this
    if (!slide || !inTab.get("notes")) return
    const own = this.slides.filter(({ step }) => step === slide.step)
    const following = this.slides.find(({ step }) => step === slide.step + 1)
    const [answer, tally, minutes] = [own.at(-1), this.#host.tally(slide), this.#deck?.minutes]
    const choices = slide.choices.map((text, at) =>
      [answer?.correct.includes(at) ? "✓" : letter(at), text, tally ? `(${tally[at]})` : ""].join(" "),
    )
    const texts = {
      title: `${slide.step}. ${slide.title}`,
      words: slide.words,
      notes: slide.notes,
      choices: choices.join("\n"),
      answer: slide.asking && answer?.words !== slide.words ? (answer?.words ?? "") : "",
      plan: minutes ? kit.say("plan", { minute: slide.minute, minutes }) : "",
      upNext: kit.say("upNext"),
      following: following ? `${following.title}\n${following.words}` : kit.say("theEnd"),
      back: kit.say("back"),
      next: kit.say(this.#nextWord),
      reset: kit.say("resetClock"),
    }
    this.#notes.postMessage({ lang: document.documentElement.lang, texts })
  }
}
