// Files to and from the server, and the token by which it knows this tab. Neither enters a URL.
import { stored } from "./address.js"
import { make } from "./dom.js"
import { say } from "./words.js"

const fresh = () => [...crypto.getRandomValues(new Uint8Array(24))].map(n => n.toString(16).padStart(2, "0")).join("")
// A duplicated tab inherits the storage, but finds the token still in use, and makes up its own.
const [known, inUse] = stored("viewer")?.split(" ") ?? []
const viewer = known && !inUse ? known : fresh()
export const greeting = inUse ? `${viewer} ${known}` : viewer
const claim = () => stored("viewer", `${viewer} in-use`)
claim()
addEventListener("pageshow", claim)
addEventListener("pagehide", () => stored("viewer", viewer))

const uploaded = new Map()

async function ask(path, { headers, ...options } = {}) {
  headers = { ...headers, "X-Viewer": viewer, "Content-Language": document.documentElement.lang }
  const response = await fetch(new URL(path, import.meta.url), { ...options, headers })
    .catch(() => Promise.reject(new Error(say("noAnswer"))))
  // Python's own sentences are plain text. Anything else is a proxy's page, or a crash.
  const ours = response.status < 500 && response.headers.get("Content-Type")?.startsWith("text/plain")
  if (!response.ok) throw new Error(ours ? await response.text() : say("noAnswer"))
  return response
}

// Without a file, the server forgets the one that it has. A saved study gives back its settings.
export async function upload(slot, file) {
  const response = await ask(`files/${slot}`, file
    ? { method: "PUT", body: file, headers: { "X-Name": encodeURIComponent(file.name) } }
    : { method: "DELETE" })
  if (slot === "file" && file !== uploaded.get(slot)) uploaded.clear()
  if (file) uploaded.set(slot, file)
  else uploaded.delete(slot)
  return response.headers.get("Content-Type")?.includes("json") ? response.json() : {}
}

// A server that has restarted, or waited too long, no longer has the files. This tab still does.
export async function restoreUploads() {
  for (const [slot, file] of uploaded) if (!(await (await ask(`files/${slot}`)).text())) await upload(slot, file)
}

export const made = request => ask("download", { method: "POST", body: JSON.stringify(request) })

export function save(name, blob) {
  const href = URL.createObjectURL(blob)
  make("a", { href, download: name }).click()
  setTimeout(() => URL.revokeObjectURL(href), 60_000)
}
