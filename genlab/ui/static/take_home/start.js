// Opens the board in a lecture's exported file.
/** @import { Values } from "../channel/protocol" */
/** @import { Contents } from "./types" */
import { FileSource, slideAt } from "./source.js"

/** @param {string} name One of the file's blocks. */
async function unpack(name) {
  const text = atob(document.getElementById(`packed-${name}`)?.textContent ?? "")
  const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at))
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text()
}

/**
 * The slide goes in the fragment, since the site that hosts the file may need the query.
 * @param {Values} values
 */
function remember({ tour = "1", move }) {
  const address = new URL(location.href)
  address.hash = `tour=${tour}${move ? `&move=${move}` : ""}`
  try {
    if (address.href !== location.href) history.replaceState(null, "", address)
  } catch {
    // A sandboxed frame may refuse. A reload then starts from the first slide.
  }
}

/** @param {() => Promise<any>} loadBoard Gives board.js, which needs Plotly to be there first. */
export async function start(loadBoard) {
  const script = Object.assign(document.createElement("script"), { id: "plotly", text: await unpack("plotly") })
  document.head.append(script)
  const { Board } = await loadBoard()
  /** @type {Contents} */
  const contents = JSON.parse(await unpack("contents"))
  const addressed = () => {
    const slide = slideAt(contents, Object.fromEntries(new URLSearchParams(location.hash.slice(1))))
    return { page: slide?.page, values: { ...slide?.values, tour: String(slide?.position), move: String(slide?.move) } }
  }
  const handout = { deck: contents.deck, source: () => new FileSource(contents, unpack), remember }
  const parent = /** @type {HTMLElement & { board: any }} */ (document.querySelector("main"))
  const { page, values } = addressed()
  parent.board = new Board(parent, page, { tools: [], handout }, values)
  parent.board.followTheme()
  matchMedia("(prefers-color-scheme: dark)").onchange = () => parent.board.followTheme()
  addEventListener("hashchange", () => parent.board.go(addressed()))
  for (const type of ["pointerdown", "pointerup", "pointercancel"])
    addEventListener(type, () => (FileSource.dragging = type === "pointerdown"), true)
}
