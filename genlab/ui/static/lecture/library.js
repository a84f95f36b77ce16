// Where lectures come from: the server's files, a file opened here, the draft, and the built-in tour.
/** @import { Lecture } from "./types" */
import { inBrowser, kit } from "./kit.js"

// The names that `lecture=` gives those that are not the server's files.
export const TOUR = ""
export const DRAFT = "draft"
export const OPENED = "opened"

/** What Python had against a request, as opposed to a server that is away. */
export class Refusal extends Error {
  /** Of the lecture's file, or 0. */
  line = 0
}

/**
 * @param {string} path Below `board/`.
 * @param {BodyInit} [body]
 * @param {AbortSignal} [signal]
 */
export async function ask(path, body, signal) {
  const headers = { "Content-Language": document.documentElement.lang, "X-Lecturer": inBrowser.get("lecturer") ?? "" }
  const request = { method: body === undefined ? "GET" : "POST", headers, body, signal }
  const response = await fetch(new URL(`../${path}`, import.meta.url), request).catch(() => undefined)
  if (response?.ok) return response
  if (response?.status !== 400) throw new Error(kit.say("noAnswer"))
  const { problem, line } = await response.json()
  throw Object.assign(new Refusal(problem), { line })
}

/** @type {(file: BodyInit) => Promise<Lecture>} Have Python read and check a lecture. */
export const read = async file => (await ask("lectures", file)).json()

/** @type {() => Promise<{ names: string[], locked: boolean }>} */
export const offered = async () => (await ask("lectures")).json()

/** @type {(name: string) => Lecture | null} The last version of a lecture that had no mistake. */
export const lastCopy = name => inBrowser.get(`lecture:${name}`)

/** @type {(name: string, lecture: Lecture) => Lecture} */
export function keep(name, lecture) {
  if (lastCopy(name)?.text !== lecture.text) inBrowser.set(`lecture:${name}`, lecture)
  return lecture
}

/**
 * A lecture as it is now.
 * @param {string} name
 * @param {boolean} notes Whether the tour's notes and file are wanted. Other lectures always have theirs.
 * @returns {Promise<Lecture>}
 */
export async function load(name, notes) {
  if (name === TOUR) return (await ask(notes ? "tour?notes" : "tour")).json()
  if (name !== DRAFT && name !== OPENED)
    return keep(name, await (await ask(`lectures/${encodeURIComponent(name)}`)).json())
  const draft = name === DRAFT && inBrowser.get(DRAFT)
  const lecture = draft ? keep(name, await read(draft)) : lastCopy(name)
  if (!lecture) throw new Refusal(kit.say("notHere"))
  return lecture
}
