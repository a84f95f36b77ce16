// The control that takes a table: from a file dialog, a drop or a paste.
import { make, setText } from "./dom.js"
import { upload } from "./transfers.js"
import { say } from "./words.js"

export function uploader(spec, change, owner) {
  const board = owner.element, tell = (...news) => owner.tell(...news)
  const input = make("input", { type: "file", "aria-label": spec.label }), name = make("span")
  const forget = make("button", { type: "button", onclick: () => send(null) }, say("forget"))
  const current = make("div", { className: "current" }, name, forget)
  const zone = make("label", { className: "zone" }, input, make("strong", {}, spec.label), make("small", {}, spec.hint))

  async function send(file) {
    input.value = ""
    if (file?.size > spec.limit) return tell(spec.tooLarge)
    board.ariaBusy = true
    if (file) tell(say("loading", file), 0)
    try {
      const settings = await upload(spec.name, file)
      tell("")
      change(null, file && { ...spec.then, ...settings })
    } catch (problem) {
      board.ariaBusy = false
      tell(problem.message)
    }
  }

  input.onchange = () => input.files[0] && send(input.files[0])
  if (spec.anywhere) {
    board.ondragover = event => event.preventDefault()
    board.ondrop = event => {
      event.preventDefault()
      if (event.dataTransfer.files[0]) send(event.dataTransfer.files[0])
    }
    document.onpaste = ({ target, clipboardData }) => {
      if (!board.isConnected || target.matches?.("input[type=text], input[type=search]")) return
      // A spreadsheet also puts a picture of its cells on the clipboard, so text comes first.
      const text = clipboardData.getData("text/plain"), [file] = clipboardData.files
      if (text.trim().includes("\n")) send(new File([text], say("pasted")))
      else if (file) send(file)
      else tell(say("pasteMore"))
    }
  }
  return {
    element: make("div", {}, zone, current),
    configure(next) {
      current.hidden = !(spec = next).current
      setText(name, spec.current)
    },
    show() {},
  }
}
