// The conversation with Python. One request is in flight, and the newest values go next.
const POLL_MS = 120, RESEND_MS = 3000

export class Channel {
  values = {}   // the settings that are not at their defaults
  changed = {}  // those touched since the last request left; null means back to the default
  clicks = []
  has = {}      // the stamp of each part received
  flying = null

  constructor(seq) {
    this.seq = seq
  }

  change(changes) {
    Object.assign(this.changed, changes)
    this.flush()
  }

  click(click) {
    this.clicks.push(click)
    this.flush()
  }

  get waiting() {
    return this.clicks.length > 0 || Object.keys(this.changed).length > 0
  }

  // The settings as the user last left them, whether or not Python has seen them.
  get newest() {
    return Object.fromEntries(Object.entries({ ...this.values, ...this.changed }).filter(([, value]) => value !== null))
  }

  flush() {
    if (this.flying) return
    this.values = this.newest
    this.changed = {}
    this.send({ values: this.values, click: this.clicks.shift() })
  }

  // A request holds the whole state, so sending it twice does no harm.
  send(request) {
    this.flying = request
    this.post({ ...request, seq: ++this.seq, has: this.has })
    this.later(() => this.send(request), RESEND_MS)
  }

  // Whether `answer` is the one awaited. An older one means that the server has started afresh.
  accepts(answer) {
    return this.flying !== null && answer.seq === this.seq
  }

  settle(answer) {
    this.flying = null
    this.values = answer.query
    for (const [name, part] of Object.entries({ "": answer.frame, ...answer.panels }))
      if (part.stamp) this.has[name] = part.stamp
    const pending = Object.values(answer.panels).some(part => "progress" in part)
    this.later(() => pending && this.flush(), POLL_MS)
    if (this.waiting) this.flush()
  }

  later(action, delay) {
    clearTimeout(this.timer)
    this.timer = setTimeout(action, delay)
  }

  close() {
    clearTimeout(this.timer)
  }
}
