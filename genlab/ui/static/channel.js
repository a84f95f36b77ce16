// The conversation with Python. One request is in flight, and the newest values go next.
// A request holds the whole state, so after a lost connection it is simply sent again.
import { restoreUploads, viewer } from "./transfers.js"

const FIRST_POLL_MS = 15, LAST_POLL_MS = 250, RECONNECT_MS = 1000

export class Channel {
  changed = {}  // settings touched since the last request left; null means back to the default
  clicks = []
  has = {}      // the stamp of each part received
  flying = null
  poll = FIRST_POLL_MS

  // `values` are the settings that are not at their defaults.
  constructor(page, values, { onAnswer, onConnection }) {
    Object.assign(this, { page, values, onAnswer, onConnection })
    this.flush()
    this.connect()
  }

  connect() {
    const socket = (this.socket = new WebSocket(new URL("live", import.meta.url).href.replace(/^http/, "ws")))
    socket.onopen = async () => {
      if (this.lost) await restoreUploads().catch(() => {})
      this.onConnection(true)
      socket.send(viewer)
      socket.greeted = true
      this.send()
    }
    socket.onmessage = ({ data }) => this.receive(JSON.parse(data))
    socket.onclose = () => {
      this.lost = true
      this.onConnection(false)
      this.later(() => this.connect(), RECONNECT_MS)
      this.flying ??= { values: this.values }
    }
  }

  change(changes) {
    Object.assign(this.changed, changes)
    this.poll = FIRST_POLL_MS
    this.flush()
  }

  click(click) {
    // The steps of a drag that are still waiting become one.
    if (click.to && this.clicks.at(-1)?.to) this.clicks.at(-1).to = click.to
    else this.clicks.push(click)
    this.flush()
  }

  // The settings as the user last left them, whether or not Python has seen them.
  get newest() {
    return Object.fromEntries(Object.entries({ ...this.values, ...this.changed }).filter(([, value]) => value !== null))
  }

  flush() {
    if (this.flying) return
    this.values = this.newest
    this.changed = {}
    this.flying = { values: this.values, click: this.clicks.shift() }
    this.send()
  }

  send() {
    if (this.socket?.greeted && this.socket.readyState === WebSocket.OPEN)
      this.socket.send(JSON.stringify({ ...this.flying, page: this.page, locale: navigator.language, has: this.has }))
  }

  // The next request leaves before this answer is drawn, so that Python works meanwhile.
  receive(answer) {
    const moved = this.changed, parts = Object.entries({ "": answer.frame, ...answer.panels })
    const pending = answer.waiting || parts.some(([, part]) => "progress" in part)
    this.has = Object.fromEntries(parts.map(([name, part]) => [name, part.stamp ?? this.has[name]]))
    this.values = answer.query
    this.flying = null
    // Most slow results are only a little late, so ask again soon at first, and then less often.
    this.later(() => pending && this.flush(), this.poll)
    this.poll = Math.min(1.4 * this.poll, LAST_POLL_MS)
    if (this.clicks.length || Object.keys(moved).length) this.flush()
    this.onAnswer(answer, moved, pending || !!this.flying)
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
