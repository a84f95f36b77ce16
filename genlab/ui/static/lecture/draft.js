// A draft is the text of a lecture's file. The editor works on it step by step, and loses none of it.

/** @typedef {{ title: string, body: string }} Section A heading, and all up to the next step's. */
/** @typedef {Section & { steps: Section[] }} Draft */

/** @type {(text: string) => Draft} */
export function split(text) {
  const [head = "", ...rest] = text.replace(/\r\n?/g, "\n").split(/^[ \t]*##(?=[ \t]|$)(.*)$/m)
  const [heading = "", title = ""] = head.match(/^[ \t]*#(?=[ \t]|$)(.*)$/m) ?? []
  const steps = rest.flatMap((each, at) => (at % 2 ? [] : [{ title: each.trim(), body: rest[at + 1]?.trim() ?? "" }]))
  return { title: title.trim(), body: head.replace(heading, "").trim(), steps }
}

/** @param {Draft} draft */
const sections = draft =>
  [draft, ...draft.steps].map(({ title, body }, at) => `${at ? "##" : "#"} ${title}\n${body}`.trimEnd())

/** @param {Draft} draft */
export const join = draft => `${sections(draft).join("\n\n")}\n`

/**
 * The index of the step that holds a line of the joined text, or -1.
 * @param {Draft} draft
 * @param {number} line From 1.
 */
export function stepAt(draft, line) {
  let end = 0
  const at = sections(draft).findIndex(text => {
    end += text.split("\n").length + 1
    return line <= end
  })
  return Math.max(at - 1, -1)
}
