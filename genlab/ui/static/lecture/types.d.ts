/**
 * Lectures in the browser. The lecturer's tab holds the deck and turns its slides into ordinary
 * settings for the board, so the board's own socket knows no lecture but the built-in one's layout.
 *
 * A room's socket is at `board/room?code=CODE`. Each message is JSON, and pings work as on the board's.
 *
 * - A lecturer greets with `{key}`, and may then send `{slide}`, `{ballots, closed}` to restore the
 *   votes, and `{end: true}`. They are sent `LecturerNews`.
 * - A student greets with `{voter}`, and may then send `{question, choice}`. They are sent `StudentNews`.
 */
import type { Changes, Values } from "../channel/protocol"

/** What students may see of a slide. */
export interface PublicSlide {
  page: string
  values: Values
  /** Its step's number, from 1. */
  step: number
  title: string
  words: string
  /** It waits for Reveal. */
  asking: boolean
  /** What votes are kept under. It is empty where there are no choices. */
  question: string
  choices: string[]
  /** Indices of the right choices, once they are revealed. */
  correct: number[]
}

/** What one press of Page Down shows. */
export interface Slide extends PublicSlide {
  /** `tour=` and `move=` in its link. */
  position: number
  move: number
  part: string
  minute: number
  notes: string
  /** The values that a playing slider passes through on its way here. */
  frames: Values[]
}

export interface Deck {
  title: string
  minutes: number
  slides: Slide[]
}

export interface Lecture {
  /** Its file. */
  text: string
  deck: Deck
}

/** For each question, each voter's choice. */
export type Ballots = Record<string, Record<string, number>>

/** `problem` names one of the board's words. `ballots` has only the questions whose votes have changed. */
export type LecturerNews = { problem: string } | { phones: number; ballots: Ballots; closed: string[] }
export type StudentNews = { problem: string } | Following

export interface Following {
  slide: PublicSlide | null
  voting: boolean
  vote: number | null
}

/** What a lecture needs of the board. Each page has its own. */
export interface Stage {
  page: string
  /** In an exported file, its lecture. A student reads that alone, with no notes and no room. */
  handout?: Deck
  /** Where a lecture draws: below the charts, and beside the controls. */
  banners: HTMLElement
  aside: HTMLElement
  /** The settings that belong in a link. */
  values(): Values
  /** Whether the page's own settings differ from these. */
  differs(values: Values): boolean
  /** The names of the panels and the controls on screen. */
  shown(): { panels: string[]; controls: string[] }
  /** Whether the viewer has changed anything since the last `go`. */
  touched(): boolean
  /** Whether another page is on its way. */
  leaving(): boolean
  go(to: { page: string; values: Values }): void
  change(changes: Changes): void
  tell(text: string): void
  /** Do something, and tell the viewer if it fails. */
  attempt(action: () => unknown): Promise<void>
  open(title: string, ...content: (Node | string)[]): HTMLDialogElement
}

/** The helpers that the board lends to these scripts. */
export interface Kit {
  make<Tag extends keyof HTMLElementTagNameMap>(
    tag: Tag,
    properties?: Record<string, unknown>,
    ...children: (Node | string)[]
  ): HTMLElementTagNameMap[Tag]
  button(text: string, onclick: () => unknown): HTMLButtonElement
  say(word: string, fields?: Record<string, string | number>): string
  spell(values: Values): string
  save(name: string, blob: Blob): void
  /** A link as other machines must spell it. It has no `qr` if they cannot reach it. */
  shared(link: string): Promise<{ link: string; qr?: string }>
}

/** All that the notes window shows. */
export interface Prompt {
  lang: string
  /** Text, by the id of its element. */
  texts: Record<string, string>
}
