// Tables and lists. A cell is text, or a field whose changes go to Python under its key.
import { make, setText } from "./dom.js"

function field({ kind, key, label, value, options }, { edit, download }) {
  const shared = { "aria-label": label, "data-key": key }
  if (kind === "button" || kind === "download")
    return make("button", { ...shared, type: "button", onclick: () => (kind === "button" ? edit(key, "") : download(key)) }, label)
  if (kind === "check")
    return make("input", { ...shared, type: "checkbox", checked: !!value, onchange: ({ target }) => edit(key, target.checked ? "1" : "") })
  const onchange = ({ target }) => edit(key, target.value)
  if (kind === "text") return make("input", { ...shared, type: "text", value, onchange })
  return make("select", { ...shared, onchange }, ...options.map(text => new Option(text, text, false, text === value)))
}

// Redrawing must not take the keyboard away from the user, nor what they are typing.
function refill(parent, ...children) {
  const active = parent.contains(document.activeElement) && document.activeElement
  const next = active && children.flatMap(child => [...child.querySelectorAll("[data-key]")]).find(e => e.dataset.key === active.dataset.key)
  if (next && active.type === "text") next.value = active.value
  if (active) active.onchange = null
  parent.replaceChildren(...children)
  if (next) next.focus({ preventScroll: true })
}

function titled(body, content) {
  const title = make("h2"), holder = make("div", { className: "scroll", tabIndex: 0 }, content)
  body.append(title, holder)
  return text => {
    setText(title, text)
    body.classList.toggle("titled", !!text)
  }
}

export function Table(body, actions) {
  const table = make("table"), setTitle = titled(body, table)
  return {
    write({ title, header, rows, words }) {
      const cell = (content, i, scope) => make(scope ? "th" : "td", { className: i < words ? "words" : "", ...(scope && { scope }) },
        typeof content === "string" ? content : field(content, actions))
      setTitle(title)
      refill(table,
        make("thead", {}, make("tr", {}, ...header.map((text, i) => cell(text, i, "col")))),
        make("tbody", {}, ...rows.map(cells => make("tr", {}, ...cells.map((content, i) => cell(content, i, i ? "" : "row"))))))
    },
  }
}

export function Notes(body, actions) {
  const list = make("ul"), setTitle = titled(body, list)
  const item = ({ label, text, help, tone, action }) => make("li", { title: help },
    make("p", {}, label ? make("strong", { "data-tone": tone }, `${label} `) : "", text), action ? field(action, actions) : "")
  return {
    write({ title, items }) {
      setTitle(title)
      refill(list, ...items.map(item))
    },
  }
}
