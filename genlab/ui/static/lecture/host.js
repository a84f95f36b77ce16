// The lecturer's side of a room. This browser keeps its key and a copy of its votes, and so can reopen it.
/** @import { Presenter } from "./presenter.js" */
/** @import { Ballots, LecturerNews, Slide } from "./types" */
import { connect } from "./connection.js"
import { home, inBrowser, inTab, kit, line, redraw } from "./kit.js"
import { ask } from "./library.js"

const RESUME_MS = 6 * 3600 * 1000 // after this long, it is another lecture, and gets another room

/**
 * @typedef {object} Room
 * @property {string} key
 * @property {string} code
 * @property {number} used When it last showed a slide.
 * @property {Ballots} ballots
 * @property {string[]} closed
 * @property {Record<string, Slide>} asked Each question's latest slide, for the file of tallies.
 * @property {Slide} [slide]
 */

export class Host {
  /** @type {Room | undefined} */
  #room
  /** @type {ReturnType<typeof connect> | undefined} */
  #socket
  /** @type {{ link: string, qr?: string } | undefined} */
  #invitation
  #phones = 0
  /** One of the board's words. */
  #problem = ""
  #status = kit.make("p", { className: "status" })
  #statusInDialog = kit.make("p", { className: "status", role: "status" })
  #card = kit.make("div", { className: "invitation" })
  #presenter

  /** @param {Presenter} presenter */
  constructor(presenter) {
    this.#presenter = presenter
    const room = inTab.get("hosting") && inBrowser.get("room")
    if (room) this.#open(room)
  }

  get isOpen() {
    return !!this.#room
  }

  /** @param {Slide} slide */
  publish({ ...slide }) {
    if (!this.#room) return
    Object.assign(slide, { notes: "", frames: [] })
    Object.assign(this.#room, { slide, used: Date.now() })
    if (slide.question && !(slide.asking && this.#room.asked[slide.question])) this.#room.asked[slide.question] = slide
    this.#socket?.send({ slide })
    inBrowser.set("room", this.#room)
  }

  /** @param {Slide} slide The votes for each of its choices, if it has any and a room is open. */
  tally({ question, choices }) {
    if (!this.#room || !question) return undefined
    const votes = Object.values(this.#room.ballots[question] ?? {})
    return choices.map((_, at) => votes.filter(vote => vote === at).length)
  }

  /** Open a room if none is open, and show how to join it. */
  async manage() {
    if (!this.#room) {
      const earlier = inBrowser.get("room")
      const fresh = async () => ({ ...(await (await ask("rooms", "")).json()), ballots: {}, closed: [], asked: {} })
      this.#open(earlier && Date.now() - earlier.used < RESUME_MS ? earlier : await fresh())
      if (this.#presenter.slide) this.publish(this.#presenter.slide)
    }
    await this.#invite()
    const { stage } = this.#presenter
    const end = () => {
      if (!confirm(kit.say("reallyEnd"))) return
      this.#socket?.send({ end: true })
      this.#forget()
      dialog.close()
    }
    const address = new URL("join", this.#invitation?.link).href
    const how = this.#invitation?.qr ? kit.say("joinAt", { address }) : kit.say("roomLocal")
    const dialog = stage.open(
      kit.say("joinRoom"),
      kit.make("div", { className: "invitation" }, kit.make("p", {}, how), ...this.#codes(), this.#statusInDialog),
      line(
        kit.button(kit.say("saveTallies"), () => stage.attempt(() => this.#saveTallies())),
        kit.button(kit.say("endRoom"), end),
      ),
    )
  }

  draw() {
    const { aside } = this.#presenter.stage
    if (!this.#room) return this.#card.remove()
    if (this.#card.parentNode !== aside) aside.append(this.#card)
    redraw(this.#card, [this.#room.code, this.#invitation?.link], () => [...this.#codes(), this.#status])
    const text = this.#problem ? kit.say(this.#problem) : kit.say("joined", { count: this.#phones })
    for (const element of [this.#status, this.#statusInDialog]) redraw(element, text, () => [text])
  }

  #codes() {
    const src = this.#invitation?.qr
    const code = kit.make("p", { className: "code", title: kit.say("roomCode") }, this.#room?.code ?? "")
    return [src ? kit.make("img", { src, alt: kit.say("qr") }) : "", code]
  }

  async #invite() {
    this.#invitation = await kit.shared(`${home()}?room=${this.#room?.code}`)
    this.#presenter.draw()
  }

  /** @param {Room} room */
  #open(room) {
    this.#room = room
    this.#problem = "reconnecting"
    inTab.set("hosting", true)
    const listener = {
      connected: () => {
        this.#socket?.send({ ballots: room.ballots, closed: room.closed })
        if (room.slide) this.#socket?.send({ slide: room.slide })
        this.#invite().catch(() => {}) // the code is shown without its picture
      },
      disconnected: () => {
        this.#problem ||= "reconnecting"
        this.#presenter.draw()
      },
      /** @param {LecturerNews} news */
      receive: news => {
        this.#problem = "problem" in news ? news.problem : ""
        if (this.#problem === "roomEnded") return this.#forget()
        if ("phones" in news) {
          this.#phones = news.phones
          // Added to what is here, since a room that has just been reopened may report before it is restored.
          for (const [question, votes] of Object.entries(news.ballots))
            room.ballots[question] = { ...room.ballots[question], ...votes }
          room.closed = [...new Set([...room.closed, ...news.closed])]
          inBrowser.set("room", room)
        }
        this.#presenter.draw()
      },
    }
    this.#socket = connect(room.code, { key: room.key }, listener)
  }

  #forget() {
    this.#socket?.close()
    this.#room = this.#socket = this.#invitation = undefined
    inBrowser.set("room", null)
    inTab.set("hosting", false)
    this.#presenter.draw()
  }

  async #saveTallies() {
    const rows = Object.values(this.#room?.asked ?? {}).flatMap(slide => {
      const tally = this.tally(slide)
      const { correct } = this.#presenter.slides.findLast(({ question }) => question === slide.question) ?? slide
      return slide.choices.map((choice, at) => [slide.title, choice, Number(correct.includes(at)), tally?.[at]])
    })
    kit.save(`tallies-${this.#room?.code}.csv`, await (await ask("tallies", JSON.stringify(rows))).blob())
  }
}
