// The board's one way into lectures. What is here outlasts a change of page, so a room stays connected.
/** @import { Stage } from "./types" */
import { Editor } from "./editor.js"
import { exportLecture } from "./export.js"
import { inBrowser, inTab, kit, line } from "./kit.js"
import { DRAFT, keep, lastCopy, load, OPENED, offered, read, TOUR } from "./library.js"
import { Presenter } from "./presenter.js"
import { joinForm, Student } from "./student.js"

/** @type {Student | undefined} */
let student
/** @type {Presenter | undefined} */
let presenter
/** @type {Editor | undefined} */
let editor

/** @param {Stage} stage Its answer has just been shown. */
export function showLecture(stage) {
  const { room } = stage.values()
  if (room) {
    student ??= new Student(stage, room)
    return student.show(stage)
  }
  if (!presenter && inTab.get("choose-lecture")) {
    inTab.set("choose-lecture", false)
    stage.attempt(() => chooseLecture(stage))
  }
  presenter ??= new Presenter(stage)
  editor ??= new Editor(presenter)
  presenter.show(stage)
  editor.draw()
}

export const startTour = () => presenter?.start(TOUR)

/** @param {1 | -1} direction */
export const turn = direction => presenter?.turn(direction)

/** @param {Stage} stage */
export async function chooseLecture(stage) {
  const { names, locked } = await offered()
  const problem = kit.make("p", { className: "problem", role: "alert" })
  /** @param {() => unknown} action A mistake in the file is shown here, where it can be read at leisure. */
  const attempt = action => async () => {
    try {
      await action()
      dialog.close()
    } catch (error) {
      problem.textContent = /** @type {Error} */ (error).message
    }
  }
  /** @param {string} name */
  const start = async name => {
    await load(name, false)
    await presenter?.start(name)
  }
  /** @param {string} name */
  const edit = async name => editor?.open(name === DRAFT ? undefined : (await load(name, true)).text)
  /** @param {string} name */
  const takeHome = async name => {
    const lecture = await load(name, true)
    exportLecture(stage, lecture, names.includes(name) ? name.replace(/\.md$/, "") : lecture.deck.title)
  }
  /** @type {(name: string, label: string) => HTMLElement} */
  const entry = (name, label) =>
    kit.make(
      "li",
      {},
      kit.make("p", {}, label),
      kit.make("button", { className: "primary", onclick: attempt(() => start(name)) }, kit.say("start")),
      kit.make("button", { onclick: attempt(() => edit(name)) }, kit.say("edit")),
      kit.make("button", { onclick: attempt(() => takeHome(name)) }, kit.say("export")),
    )
  const file = kit.make("input", { type: "file", accept: ".md,.markdown,.txt", hidden: true })
  file.onchange = attempt(async () => {
    const [chosen = ""] = file.files ?? []
    file.value = "" // so that it can be chosen again once it is mended
    keep(OPENED, await read(chosen))
    inTab.set(`left:${OPENED}`, null)
    await start(OPENED)
  })
  const opened = lastCopy(OPENED)
  const dialog = stage.open(
    kit.say("lectures"),
    kit.make(
      "ul",
      { className: "lectures" },
      ...names.map(name => entry(name, name)),
      opened ? entry(OPENED, opened.deck.title) : "",
      inBrowser.get(DRAFT) ? entry(DRAFT, kit.say("draft")) : "",
      entry(TOUR, kit.say("builtIn")),
    ),
    locked ? kit.make("p", { className: "detail" }, kit.say("locked")) : "",
    problem,
    line(
      kit.make("button", { onclick: attempt(() => editor?.collect(true)) }, kit.say("write")),
      kit.button(kit.say("openLecture"), () => file.click()),
      file,
    ),
    kit.make("h3", {}, kit.say("joinRoom")),
    joinForm(),
  )
}
