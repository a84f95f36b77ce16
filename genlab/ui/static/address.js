// Settings live in the URL. Streamlit empties it on a page switch, so the tab keeps a copy.
const STREAMLITS = ["embed", "embed_options"]
let arrived = false

const ours = search =>
  Object.fromEntries([...new URLSearchParams(search)].filter(([name]) => !STREAMLITS.includes(name)))

// Storage is refused in some frames. Settings then last only as long as the URL does.
export function stored(path, text) {
  try {
    return text === undefined ? sessionStorage.getItem(`genlab:${path}`) : sessionStorage.setItem(`genlab:${path}`, text)
  } catch {
    return null
  }
}

// The address that opened the tab is taken as it is: a bare link means the defaults.
export function readAddress() {
  const inUrl = ours(location.search), switched = arrived
  arrived = true
  return switched && !Object.keys(inUrl).length ? ours(stored(location.pathname) ?? "") : inUrl
}

export function writeAddress(path, settings) {
  const kept = [...new URLSearchParams(location.search)].filter(([name]) => STREAMLITS.includes(name))
  const search = String(new URLSearchParams([...settings, ...kept]))
    .replaceAll("%2C", ",").replaceAll("%3A", ":").replaceAll("%3D", "=")
  stored(path, search)
  if (path === location.pathname && search !== location.search.slice(1))
    history.replaceState(history.state, "", location.pathname + (search && `?${search}`))
}
