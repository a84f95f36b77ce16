// The conversation with Python. One request is in flight, and the newest values go next.
// A request holds the whole state, so after a lost connection it is simply sent again.
// In the pauses it asks for the values that may come next, so that a move need not wait at all.
import { restoreUploads, viewer } from "./transfers.js"

const PROGRESS_MS = 250, RECONNECT_MS = 1000
const KEPT = 250  // answers; more than are ever asked for ahead at once

const keyOf = values => JSON.stringify(Object.entries(values).sort())
const partsOf = ({ frame, panels }) => Object.entries({ "": frame, ...panels })

export class Channel {
  changed = {}  // settings touched since the last request left; null means back to the default
  clicks = []
  parts = {}    // the last of each part received: Python sends only those that differ
  answers = new Map()  // by their values, the most recent last
  likely = []   // changes that the user may make next, the likeliest first
  flying = null
  owed = true   // the values as they stand still need an answer from Python

  // `values` are the settings that are not at their defaults.
  constructor(page, values, { onAnswer, onConnection }) {
    Object.assign(this, { page, values, onAnswer, onConnection })
    this.connect()
  }

  connect() {
    const socket = (this.socket = new WebSocket(new URL("live", import.meta.url).href.replace(/^http/, "ws")))
    socket.onopen = async () => {
      if (this.lost) await restoreUploads().catch(() => {})
      this.onConnection(true)
      socket.send(viewer)
      socket.greeted = true
      this.flush()
    }
    socket.onmessage = ({ data }) => this.receive(JSON.parse(data))
    socket.onclose = () => {
      this.lost = this.owed = true
      if (this.flying?.click) this.clicks.unshift(this.flying.click)
      this.flying = null
      this.answers.clear()
      this.onConnection(false)
      this.later(() => this.connect(), RECONNECT_MS)
    }
  }

  change(changes) {
    Object.assign(this.changed, changes)
    this.owed = true
    this.recall()
    this.flush()
  }

  click(click) {
    // The steps of a drag that are still waiting become one.
    if (click.to && this.clicks.at(-1)?.to) this.clicks.at(-1).to = click.to
    else this.clicks.push(click)
    this.flush()
  }

  expect(changes) {
    this.likely = changes
    this.flush()
  }

  // The settings as the user last left them, whether or not Python has seen them.
  get newest() {
    return Object.fromEntries(Object.entries({ ...this.values, ...this.changed }).filter(([, value]) => value !== null))
  }

  get asking() {
    return !!this.flying && !this.flying.ahead
  }

  get busy() {
    return this.owed || this.pending || this.clicks.length > 0 || this.asking
  }

  // Show a kept answer, if there is one. A click that is still to be answered would outdate it.
  recall() {
    const answer = !this.clicks.length && !this.flying?.click && this.answers.get(keyOf(this.newest))
    if (!answer) return
    if (this.flying) this.flying.ahead = true  // it has been overtaken, so it is only kept
    this.changed = {}
    this.owed = answer.pending
    this.show(answer)
  }

  flush() {
    if (this.flying || !this.socket.greeted || this.socket.readyState !== WebSocket.OPEN) return
    if (this.owed || this.clicks.length) {
      this.values = this.newest
      this.changed = {}
      this.owed = false
      return this.send({ values: this.values, click: this.clicks.shift() })
    }
    if (!this.repeatable || this.pending) return
    const values = this.likely.map(change => ({ ...this.values, ...change })).find(each => !this.answers.has(keyOf(each)))
    if (values) this.send({ values, ahead: true })
  }

  send(request) {
    const has = Object.fromEntries(Object.entries(this.parts).map(([name, { stamp }]) => [name, stamp]))
    this.socket.send(JSON.stringify({ ...request, page: this.page, locale: navigator.language, has }))
    this.flying = request
  }

  receive(answer) {
    // A slow result is there. An answer that is on its way may have just missed it.
    if (answer === "ready") return (this.pending || this.asking) && this.again()
    const { values, click, ahead } = this.flying
    this.flying = null
    if (!answer) return this.expect([])  // Python has no time for guesses just now
    for (const [name, part] of partsOf(answer))
      if (part.stamp) this.parts[name] = Object.assign(part, { json: part.json ?? this.parts[name].json })
    answer.pending = answer.waiting || partsOf(answer).some(([, part]) => "progress" in part)
    // Slow work is not done on a guess, but the next step's quick charts are worth having.
    if (answer.pending) this.likely = this.likely.slice(0, 2)
    this.repeatable = answer.repeatable
    if (answer.repeatable && !click) this.keep(keyOf(values), answer)
    if (!ahead) return this.show(answer)
    if (Object.keys(this.changed).length) this.recall()
    this.flush()
  }

  keep(key, answer) {
    this.answers.delete(key)
    this.answers.set(key, answer)
    if (this.answers.size > KEPT) this.answers.delete(this.answers.keys().next().value)
  }

  // The next request leaves before this answer is drawn, so that Python works meanwhile.
  show(answer) {
    const moved = this.changed
    this.values = answer.query
    this.pending = answer.pending
    if (answer.pending) this.later(() => this.pending && !this.asking && this.again(), PROGRESS_MS)
    this.flush()
    this.onAnswer(answer, moved)
  }

  again() {
    this.owed = true
    this.flush()
  }

  later(action, delay) {
    clearTimeout(this.timer)
    this.timer = setTimeout(action, delay)
  }

  close() {
    clearTimeout(this.timer)
    this.socket.onclose = this.socket.onmessage = null
    this.socket.close()
  }
}
