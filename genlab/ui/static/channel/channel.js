// Keeps the answer on screen in step with the controls. One request is on its way at a time, and the
// newest values go next. In the pauses it fetches what may come next, so that a move need not wait.
/** @import { Answer, Changes, Click, Message, Part, Request, Source, Values } from "./protocol" */

export const PROGRESS_MS = 250
export const MOST_KEPT = 250 // answers; more than are ever fetched ahead at once

/**
 * What the source is doing for us.
 * @typedef {{ name: "offline" | "idle" } | { name: "asking" | "prefetching", request: Request }} State
 */

/**
 * What the screen still needs: a new answer, the rest of one that has slow parts, or nothing.
 * @typedef {"answer" | "slow parts" | "nothing"} Need
 */

/** @param {Values} values */
const keyOf = values => JSON.stringify(Object.entries(values).sort())

/** @param {Answer} answer */
const partsOf = ({ frame, panels }) => Object.entries({ "": frame, ...panels })

/** @param {Answer} answer */
const isPartial = answer => answer.waiting || partsOf(answer).some(([, part]) => "progress" in part)

/** @type {(values: Values, changes: Changes) => Values} */
const withChanges = (values, changes) =>
  Object.fromEntries(
    Object.entries({ ...values, ...changes }).flatMap(([name, value]) => (value === null ? [] : [[name, value]])),
  )

export class Channel {
  /** @type {Changes} What the user has changed since the last request left. */
  changed = {}
  /** @type {State} */
  #state = { name: "offline" }
  /** @type {Need} */
  #need = "answer"
  /** @type {Click[]} Those still to be sent. */
  #clicks = []
  /** @type {Changes[]} What the user may do next, the likeliest first. */
  #likely = []
  /** @type {Map<string, Part>} The last of each part received. Python sends only those that differ. */
  #parts = new Map()
  /** @type {Map<string, Answer>} By their values, the most recent last. */
  #kept = new Map()
  /** @type {Answer | undefined} */
  #shown
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #progressTimer
  #source
  #about
  #values
  #onAnswer

  /**
   * @param {Source} source
   * @param {{ page: string, locale: string }} about What every request says.
   * @param {Values} values The settings to start from.
   * @param {(answer: Answer, moved: Changes) => void} onAnswer Gets each answer to show, with what the
   *   user has changed since it was asked for.
   */
  constructor(source, about, values, onAnswer) {
    this.#source = source
    this.#about = about
    this.#values = values
    this.#onAnswer = onAnswer
    source.open({
      connected: () => this.#becomeIdle(),
      disconnected: () => this.#goOffline(),
      receive: message => this.#receive(message),
    })
  }

  /** The settings as the user last left them, whether or not Python has seen them. */
  get newest() {
    return withChanges(this.#values, this.changed)
  }

  /** Whether the screen is behind the controls. */
  get busy() {
    return this.#need !== "nothing" || this.#clicks.length > 0 || this.#state.name === "asking"
  }

  /** @param {Changes} changes */
  change(changes) {
    Object.assign(this.changed, changes)
    this.#need = "answer"
    this.#showKept()
    this.#sendNext()
  }

  /** @param {Click} click */
  click(click) {
    const last = this.#clicks.at(-1)
    // The steps of a drag that are still waiting become one.
    if (click.to && last?.to?.every((place, axis) => place === click.at?.[axis])) last.to = click.to
    else this.#clicks.push(click)
    this.#sendNext()
  }

  /** @param {Changes[]} likely What the user may do next, the likeliest first. */
  expect(likely) {
    this.#likely = likely
    this.#sendNext()
  }

  close() {
    clearTimeout(this.#progressTimer)
    this.#state = { name: "offline" }
    this.#source.close()
  }

  get #clickOnItsWay() {
    return this.#state.name === "asking" ? this.#state.request.click : undefined
  }

  #becomeIdle() {
    this.#state = { name: "idle" }
    this.#sendNext()
  }

  // The server may come back as another version, so nothing that it said is kept.
  #goOffline() {
    if (this.#clickOnItsWay) this.#clicks.unshift(this.#clickOnItsWay)
    this.#state = { name: "offline" }
    this.#need = "answer"
    this.#kept.clear()
  }

  #sendNext() {
    if (this.#state.name !== "idle") return
    if (this.#need === "answer" || this.#clicks.length) {
      this.#values = this.newest
      this.changed = {}
      this.#need = "nothing"
      this.#send("asking", { values: this.#values, click: this.#clicks.shift() })
    } else if (this.#need === "nothing" && this.#shown?.repeatable) {
      const guesses = this.#likely.map(changes => withChanges(this.#values, changes))
      const values = guesses.find(guess => !this.#kept.has(keyOf(guess)))
      if (values) this.#send("prefetching", { values, ahead: true })
    }
  }

  /**
   * @param {"asking" | "prefetching"} name
   * @param {Pick<Request, "values" | "click" | "ahead">} wanted
   */
  #send(name, wanted) {
    const has = Object.fromEntries([...this.#parts].map(([part, { stamp = "" }]) => [part, stamp]))
    const request = { ...this.#about, ...wanted, previous: this.#shown?.query ?? {}, has }
    this.#state = { name, request }
    this.#source.send(request)
  }

  /** @param {Message} message */
  #receive(message) {
    const state = this.#state
    if (message === "ready") {
      // An answer that is on its way may have just missed the result.
      if (this.#need === "slow parts" || state.name === "asking") this.#askAgain()
    } else if ("request" in state) {
      this.#state = { name: "idle" }
      if (message) this.#take(message, state.request)
      else this.#likely = [] // Python has no time for guesses just now
      if (message && state.name === "asking") this.#show(message)
      else if (Object.keys(this.changed).length) this.#showKept()
      this.#sendNext()
    }
  }

  /**
   * Fill in the parts that Python left out, and keep the answer.
   * @param {Answer} answer
   * @param {Request} request
   */
  #take(answer, { values, click }) {
    for (const [name, part] of partsOf(answer)) {
      if (!part.stamp) continue
      part.json ??= this.#parts.get(name)?.json
      this.#parts.set(name, part)
    }
    // Slow work is not done on a guess, but the quick charts of one step to each side are worth having.
    if (isPartial(answer)) this.#likely = this.#likely.slice(0, 2)
    // What Python makes of a bad value depends on the values before it.
    if (answer.notices.length) this.#likely = []
    if (!answer.repeatable || answer.notices.length || click) return
    this.#kept.delete(keyOf(values))
    this.#kept.set(keyOf(values), answer)
    const [oldest = ""] = this.#kept.keys()
    if (this.#kept.size > MOST_KEPT) this.#kept.delete(oldest)
  }

  // A click that is still to be answered would outdate a kept answer.
  #showKept() {
    const answer = this.#kept.get(keyOf(this.newest))
    if (!answer || this.#clicks.length || this.#clickOnItsWay) return
    // The request on its way has been overtaken, so its answer will only be kept.
    if (this.#state.name === "asking") this.#state = { ...this.#state, name: "prefetching" }
    this.changed = {}
    this.#need = isPartial(answer) ? "answer" : "nothing"
    this.#show(answer)
  }

  /** @param {Answer} answer */
  #show(answer) {
    const moved = this.changed
    this.#shown = answer
    this.#values = answer.query
    if (this.#need === "nothing" && isPartial(answer)) {
      this.#need = "slow parts"
      clearTimeout(this.#progressTimer)
      this.#progressTimer = setTimeout(() => this.#need === "slow parts" && this.#askAgain(), PROGRESS_MS)
    }
    this.#sendNext() // before the answer is drawn, so that Python works meanwhile
    this.#onAnswer(answer, moved)
  }

  #askAgain() {
    this.#need = "answer"
    this.#sendNext()
  }
}
