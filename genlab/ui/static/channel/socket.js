// A source of answers over a WebSocket. It reconnects, and notices a network that has gone silent.
/** @import { Listener, Request, Source } from "./protocol" */

export const TICK_MS = 1000
// Ticks without a message: then it pings, then it tells the user, and at last it connects afresh.
// A slow network may still be delivering an answer, so the last of these comes much later.
export const PING_AFTER = 1
export const SILENT_AFTER = 4
export const GIVE_UP_AFTER = 15

/**
 * @typedef {"connecting" | "open" | "silent" | "lost" | "closed"} State
 * @typedef {object} Options
 * @property {string} url
 * @property {string} greeting The first message.
 * @property {() => Promise<void>} restore Gives the server back what it may have lost in an outage.
 * @property {(reachable: boolean) => void} onReachable
 */

/** @implements {Source} */
export class SocketSource {
  /** @type {State} */
  #state = "connecting"
  /** @type {WebSocket | undefined} */
  #socket
  /** @type {Listener | undefined} */
  #listener
  /** @type {ReturnType<typeof setInterval> | undefined} */
  #clock
  // Counted rather than timed: a busy or sleeping tab has not been listening, so it cannot complain.
  #quietTicks = 0
  #options

  /** @param {Options} options */
  constructor(options) {
    this.#options = options
  }

  /** @param {Listener} listener */
  open(listener) {
    this.#listener = listener
    this.#clock = setInterval(() => this.#tick(), TICK_MS)
    this.#connect(async () => {})
  }

  /** @param {Request} request */
  send(request) {
    this.#socket?.send(JSON.stringify(request))
  }

  close() {
    clearInterval(this.#clock)
    this.#hangUp("closed")
  }

  /** @param {() => Promise<void>} prepare */
  #connect(prepare) {
    const socket = new WebSocket(this.#options.url)
    this.#socket = socket
    this.#state = "connecting"
    this.#quietTicks = 0
    socket.onopen = async () => {
      socket.send(this.#options.greeting)
      this.#hear()
      await prepare().catch(() => {}) // the page will say which file is missing
      if (socket === this.#socket) this.#listener?.connected()
    }
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data)
      this.#hear()
      if (message !== "pong") this.#listener?.receive(message)
    }
    socket.onclose = () => this.#lose()
  }

  #hear() {
    if (this.#state !== "open") this.#options.onReachable(true)
    this.#state = "open"
    this.#quietTicks = 0
  }

  #tick() {
    const quiet = this.#quietTicks++
    if (this.#state === "lost") this.#connect(this.#options.restore)
    else if (quiet === GIVE_UP_AFTER) this.#lose()
    else if (quiet === PING_AFTER && this.#state === "open") this.#socket?.send('"ping"')
    else if (quiet === SILENT_AFTER) {
      if (this.#state === "open") this.#state = "silent"
      this.#options.onReachable(false)
    }
  }

  #lose() {
    this.#hangUp("lost")
    this.#listener?.disconnected()
    this.#options.onReachable(false)
  }

  /** @param {"lost" | "closed"} state */
  #hangUp(state) {
    if (this.#socket) Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close()
    this.#socket = undefined
    this.#state = state
  }
}
