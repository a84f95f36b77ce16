// Settings live in the URL. Streamlit empties it on a page switch, so the tab keeps a copy.
import { POSITION } from "./lecture/presenter.js"

const STREAMLITS = ["embed", "embed_options"]
const LASTING = ["lang", "present", "room"]  // these follow the viewer from page to page
let lasting = null, sent = null

const entries = search => [...new URLSearchParams(search)]
export const only = (values, wanted) => Object.fromEntries(Object.entries(values).filter(([name]) => wanted(name)))
const ours = search => only(Object.fromEntries(entries(search)), name => !STREAMLITS.includes(name))
export const spell = values =>
  String(new URLSearchParams(values)).replaceAll("%2C", ",").replaceAll("%3A", ":").replaceAll("%3D", "=")

// Storage is refused in some frames. Settings then last only as long as the URL does.
export function stored(path, text) {
  try {
    return text === undefined ? sessionStorage.getItem(`genlab:${path}`) : sessionStorage.setItem(`genlab:${path}`, text)
  } catch {
    return null
  }
}

export const withLasting = values => ({ ...only(values, name => !LASTING.includes(name)), ...lasting })

// Leave for a page that is to open with `next`. Streamlit would add a history entry to empty the URL.
// Emptying it here keeps one entry a page, whose state tells the Back button what was on screen.
export function leaveAddress(values, next) {
  sent = next
  replaceSearch({}, { settings: values })
}

function replaceSearch(values, state) {
  const search = spell([...Object.entries(values), ...entries(location.search).filter(([name]) => STREAMLITS.includes(name))])
  if (search !== location.search.slice(1) || JSON.stringify(state) !== JSON.stringify(history.state))
    history.replaceState(state, "", location.pathname + (search && `?${search}`))
}

// The address that opened the tab is taken as it is: a bare link means the defaults.
export function readAddress() {
  const inUrl = { ...ours(location.search), ...history.state?.secret }, ahead = sent ?? history.state?.settings
  sent = null
  if (!lasting) return ahead ?? inUrl
  return withLasting(ahead ?? (Object.keys(inUrl).length ? inUrl : ours(stored(location.pathname) ?? "")))
}

// `secret` settings stay out of the URL, but outlast a reload. Another view gets a history entry.
export function writeAddress(path, values, secret, newView) {
  lasting = only(values, name => LASTING.includes(name))
  stored(path, spell({ ...only(values, name => !POSITION.includes(name)), ...secret }))
  if (path !== location.pathname) return
  if (newView) history.pushState(null, "")
  replaceSearch(values, { secret })
}

export const entryValues = () => withLasting({ ...ours(location.search), ...history.state?.secret })
