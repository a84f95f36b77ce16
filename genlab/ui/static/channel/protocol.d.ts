/**
 * What the board and Python say to each other.
 *
 * Over the WebSocket at `board/live`, each message is JSON, but for the first:
 *
 * 1. The board sends its tab's token, of 32 characters or more. A duplicated tab adds a space and
 *    its original's token.
 * 2. It sends a `Request`, and no other until it has the reply: an `Answer`, or `null` where Python
 *    declines to work ahead. A request holds the whole state, so it can safely be sent again.
 * 3. At any time Python may send `"ready"`: a slow result is there, and worth asking for.
 * 4. At any time the board may send `"ping"`, to which Python at once replies `"pong"`.
 */

/** Settings that are not at their defaults, as they are spelt in a link. */
export type Values = Record<string, string>

/** Settings to change. `null` puts one back to its default. */
export type Changes = Record<string, string | null>

/** A click or a drag on a chart, or a change to a field in a panel. Python makes settings of it. */
export interface Click {
  panel: string
  /** x and y in the axes' units, and how much of each one pixel covers. */
  at?: number[]
  /** Where a drag from `at` has got to. For a slider in a panel, x is its key and y its value. */
  to?: number[]
  key?: string
  text?: string
}

export interface Request {
  page: string
  values: Values
  /** The last values that Python accepted. A value that it cannot read falls back to these. */
  previous: Values
  /** The browser's language. */
  locale: string
  /** The stamp of each part that the board has. The frame's name is "". */
  has: Record<string, string>
  click?: Click
  /** The user has not asked for these values, but may do so next. Slow work is not done for them. */
  ahead?: boolean
}

/** The frame (layout, controls and words), or one panel. */
export interface Part {
  /** A hash of the content. It is absent where there is no content to show. */
  stamp?: string
  /** The content. Python leaves it out where the board `has` it. */
  json?: string
  /** The share done of a slow result. */
  progress?: number
  error?: string
}

export interface Answer {
  /** Every setting, as Python has read it. */
  values: Values
  /** Those of them that belong in a link. */
  query: Values
  frame: Part
  panels: Record<string, Part>
  notices: string[]
  banners: object[]
  /** Something besides the panels is still being worked out. */
  waiting: boolean
  /** The same values will always get this answer, so the board may keep it. */
  repeatable: boolean
}

export type Message = Answer | null | "ready"

/** Whatever answers requests. It never calls its listener before `send` or `open` has returned. */
export interface Source {
  open(listener: Listener): void
  send(request: Request): void
  close(): void
}

export interface Listener {
  /** Requests can be sent from now on. */
  connected(): void
  /** They cannot any more, and one that was on its way will get no reply. */
  disconnected(): void
  receive(message: Message): void
}
