// Files to and from the server, and the token by which it knows this tab. Neither enters a URL.
import { stored } from "./address.js"
import { make } from "./dom.js"

const fresh = () => [...crypto.getRandomValues(new Uint8Array(24))].map(n => n.toString(16).padStart(2, "0")).join("")
export const viewer = stored("viewer") ?? fresh()
stored("viewer", viewer)

async function ask(path, { headers, ...options }) {
  const response = await fetch(new URL(path, import.meta.url), { ...options, headers: { ...headers, "X-Viewer": viewer } })
    .catch(() => Promise.reject(new Error("The server did not answer.")))
  if (!response.ok) throw new Error(await response.text())
  return response
}

// Without a file, the server forgets the one that it has.
export function upload(slot, file) {
  return ask(`files/${slot}`, file
    ? { method: "PUT", body: file, headers: { "X-Name": encodeURIComponent(file.name) } }
    : { method: "DELETE" })
}

export async function download(page, name, values) {
  const response = await ask("download", { method: "POST", body: JSON.stringify({ page, name, values }) })
  const href = URL.createObjectURL(await response.blob())
  make("a", { href, download: name }).click()
  setTimeout(() => URL.revokeObjectURL(href), 60_000)
}
