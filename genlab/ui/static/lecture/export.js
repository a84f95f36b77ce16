// Has the server turn a lecture into one HTML file, and offers that for download.
/** @import { Lecture, Stage } from "./types" */
import { kit, line } from "./kit.js"
import { ask } from "./library.js"

/**
 * The lines of a response as they arrive, each of which is JSON.
 * @param {Response} response
 * @returns {AsyncGenerator<{ progress?: number, problem?: string, html?: string, remarks?: string[] }>}
 */
async function* messages({ body }) {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader()
  let unfinished = ""
  for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
    const lines = chunk.value.split("\n")
    lines[0] = unfinished + lines[0]
    unfinished = lines.pop() ?? ""
    yield* lines.map(text => JSON.parse(text))
  }
}

/**
 * The file is saved by a further click, so that the remarks on it are read first.
 * @param {Stage} stage
 * @param {Lecture} lecture
 * @param {string} name For the file, without its ending.
 */
export async function exportLecture(stage, { text }, name) {
  const bar = kit.make("progress", { ariaLabel: kit.say("computing") })
  const result = kit.make("div", { className: "export", role: "status" }, bar)
  const dialog = stage.open(kit.say("export"), kit.make("p", {}, kit.say("aboutExport")), result)
  const stop = new AbortController()
  dialog.addEventListener("close", () => stop.abort())
  let problem = kit.say("noAnswer")
  try {
    for await (const message of messages(await ask("export", text, stop.signal))) {
      const { progress = 1, html, remarks = [] } = message
      bar.value = progress
      problem = message.problem ?? problem
      if (!html) continue
      const file = new Blob([html], { type: "text/html" })
      const save = kit.button(kit.say("save"), () => kit.save(`${name}.html`, file))
      save.className = "primary"
      const size = kit.make("span", {}, `${name}.html, ${(file.size / 1e6).toFixed(1)} MB`)
      result.replaceChildren(
        ...remarks.map(remark => kit.make("p", { className: "problem" }, remark)),
        line(save, size),
      )
      return save.focus()
    }
  } catch {
    // The connection was lost, or the dialog was closed.
  }
  result.replaceChildren(kit.make("p", { className: "problem" }, problem))
}
