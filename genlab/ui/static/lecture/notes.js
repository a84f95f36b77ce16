// The lecturer's second window. The tab that gives the lecture tells it what to show.
/** @import { Prompt } from "./types" */
import { inTab } from "./kit.js"

const channel = new BroadcastChannel(`genlab:${location.hash.slice(1)}`)
/** @param {string} id */
const part = id => /** @type {HTMLElement} */ (document.getElementById(id))

/** @param {MessageEvent<Prompt>} message */
channel.onmessage = ({ data: { lang, texts } }) => {
  document.documentElement.lang = lang
  document.title = texts.title ?? ""
  for (const [id, text] of Object.entries(texts)) if (part(id).textContent !== text) part(id).textContent = text
}
channel.postMessage("hello")

part("back").onclick = () => channel.postMessage("back")
part("next").onclick = () => channel.postMessage("next")
// A clicker types into whichever window has the focus.
document.onkeydown = event => {
  if (event.key !== "PageDown" && event.key !== "PageUp") return
  event.preventDefault()
  channel.postMessage(event.key === "PageDown" ? "next" : "back")
}

function tick() {
  if (!inTab.get("clock")) inTab.set("clock", Date.now())
  const seconds = Math.floor((Date.now() - inTab.get("clock")) / 1000)
  part("clock").textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`
}
part("reset").onclick = () => {
  inTab.set("clock", null)
  tick()
}
setInterval(tick, 1000)
tick()
