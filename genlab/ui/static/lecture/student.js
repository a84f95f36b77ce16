// A student's side of a room: follow the lecturer's slide, wander off, and vote.
/** @import { Following, PublicSlide, Stage, StudentNews } from "./types" */
import { Banner } from "./banner.js"
import { connect } from "./connection.js"
import { dismiss, home, inBrowser, kit, redraw, token } from "./kit.js"

/** @param {string} typed */
const codeIn = typed => typed.toUpperCase().replace(/[^A-Z0-9]/g, "")

export function joinForm() {
  const label = kit.say("roomCode")
  const box = kit.make("input", { type: "text", ariaLabel: label, placeholder: label, required: true })
  Object.assign(box, { autocapitalize: "characters", autocomplete: "off", spellcheck: false })
  /** @param {Event} event */
  const onsubmit = event => {
    event.preventDefault()
    location.assign(`${home()}?room=${codeIn(box.value) || "-"}`)
  }
  return kit.make("form", { className: "line", onsubmit }, box, kit.make("button", {}, kit.say("join")))
}

export class Student {
  /** @type {Following} */
  #room = { slide: null, voting: false, vote: null }
  /** @type {PublicSlide | undefined} The last slide that the board was taken to. */
  #followed
  /** One of the board's words. */
  #problem = "joinRoom"
  /** The vote last sent on this connection. */
  #sent = ""
  #banner = new Banner()
  #socket
  #stage
  #code

  /**
   * @param {Stage} stage
   * @param {string} code
   */
  constructor(stage, code) {
    this.#stage = stage
    this.#code = codeIn(code)
    if (!this.#code) return
    this.#problem = "reconnecting"
    const listener = {
      connected: () => {
        this.#sent = ""
      },
      disconnected: () => {
        this.#problem ||= "reconnecting"
        this.#draw()
      },
      receive: this.#receive.bind(this),
    }
    this.#socket = connect(this.#code, { voter: token(inBrowser, "voter") }, listener)
  }

  /** @param {Stage} stage Its answer has just been shown. */
  show(stage) {
    this.#stage = stage
    this.#draw()
  }

  /** @param {StudentNews} news */
  #receive(news) {
    if ("problem" in news) {
      // A room that was there a moment ago is waiting for its lecturer to reopen it.
      this.#problem = news.problem === "noRoom" && this.#room.slide ? "reconnecting" : news.problem
      if (news.problem === "roomEnded") this.#socket?.close()
    } else {
      const [before, { slide }] = [this.#room.slide, news]
      this.#problem = ""
      this.#room = { ...news, slide: slide ?? before }
      // A question and its answer are for everyone. Otherwise, whoever is exploring is left in peace.
      const wanted = !before || !this.#stage.touched() || slide?.asking || before.asking
      /** @param {PublicSlide | null} each */
      const view = each => JSON.stringify([each?.page, each?.values, each?.step, each?.asking])
      if (slide && wanted && view(slide) !== view(before)) this.#follow()
      this.#sendVote()
    }
    this.#draw()
  }

  #follow() {
    this.#followed = this.#room.slide ?? undefined
    if (this.#followed) this.#stage.go(this.#followed)
  }

  /** @returns {number | null} What this browser chose, whether or not the room has heard. */
  get #chosen() {
    const { code, question, choice } = inBrowser.get("vote") ?? {}
    return code === this.#code && question === this.#room.slide?.question ? choice : null
  }

  /** @param {number} choice */
  #choose(choice) {
    inBrowser.set("vote", { code: this.#code, question: this.#room.slide?.question, choice })
    this.#sent = ""
    this.#sendVote()
    this.#draw()
  }

  #sendVote() {
    const vote = { question: this.#room.slide?.question, choice: this.#chosen }
    if (!this.#room.voting || vote.choice === null || JSON.stringify(vote) === this.#sent) return
    this.#sent = JSON.stringify(vote)
    this.#socket?.send(vote)
  }

  get #status() {
    const { slide, voting, vote } = this.#room
    if (this.#problem) return this.#problem
    if (!slide) return "waiting"
    if (!voting) return slide.asking && slide.question ? "votingOver" : ""
    return (this.#chosen ?? vote) !== vote ? "sending" : vote === null ? "" : "voted"
  }

  #draw() {
    const { slide, voting, vote } = this.#room
    const { element, buttons } = this.#banner
    const away = !!this.#followed && this.#stage.touched()
    if (element.parentNode !== this.#stage.banners) this.#stage.banners.prepend(element)
    element.classList.toggle("empty", !slide)
    document.documentElement.classList.toggle("asking", !!slide?.asking)
    this.#banner.show(slide, {
      status: kit.say(this.#status),
      vote: voting ? (this.#chosen ?? vote) : vote,
      choose: voting && this.#problem !== "roomEnded" ? choice => this.#choose(choice) : undefined,
    })
    const lost = ["joinRoom", "noRoom", "roomEnded"].includes(this.#problem)
    redraw(buttons, [away, lost], () => [
      lost ? joinForm() : "",
      away ? kit.make("button", { className: "primary", onclick: () => this.#follow() }, kit.say("follow")) : "",
      dismiss("leave", () => location.assign(home())),
    ])
  }
}
