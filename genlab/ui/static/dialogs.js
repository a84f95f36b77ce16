// What opens over the board: the link to share, the page's script, and a chart's menu.
import { only, spell } from "./address.js"
import { button, make } from "./dom.js"
import { POSITION } from "./lecture/presenter.js"
import { made, save } from "./transfers.js"
import { say } from "./words.js"

export function open(board, title, ...content) {
  const dialog = make("dialog", { "aria-label": title, onclose: () => dialog.remove() },
    make("header", {}, make("h2", {}, title), button(say("close"), () => dialog.close())), ...content)
  // A selection that is dragged out of a field ends in a click on the dialog too.
  dialog.onpointerdown = ({ target }) => (dialog.onclick = () => void (target === dialog && dialog.close()))
  board.element.append(dialog)
  dialog.showModal()
  return dialog
}

// The clipboard API needs HTTPS, which a laptop serving a hall does not have.
function copier(label, box) {
  const element = button(label, () => {
    box.select()
    if (document.execCommand("copy")) element.textContent = say("copied")
    setTimeout(() => (element.textContent = label), 1500)
  })
  return element
}

export const shared = async link => (await made({ link })).json()

export function share(board) {
  const dropped = ["present", ...("tour" in board.linked() ? POSITION : [])]
  const values = only(board.linked(), name => !dropped.includes(name)), hidden = new Set(values.hide?.split(","))
  const link = make("input", { type: "text", readOnly: true, "aria-label": say("link") })
  const embed = make("input", { type: "text", readOnly: true, "aria-label": say("embed") })
  const qr = make("img", { alt: say("qr"), hidden: true }), remark = make("p", { className: "detail" })
  const address = more => [location.origin + location.pathname, spell({ ...only(values, name => name !== "hide"), ...more })].filter(Boolean).join("?")
  let latest
  async function refresh() {
    link.value = address(hidden.size ? { hide: [...hidden].join(",") } : {})
    const asked = (latest = shared(link.value)), found = await asked
    if (asked !== latest) return
    link.value = found.link
    const src = found.link + (found.link.includes("?") ? "&" : "?") + "embed=true"
    embed.value = make("iframe", { src, width: 1280, height: 720, title: "genlab" }).outerHTML
    Object.assign(qr, { hidden: !found.qr, ...(found.qr && { src: found.qr }) })
    remark.textContent = [Object.values(values).includes("yours") && say("needsFile"), found.reach && say("local")].filter(Boolean).join(" ")
  }
  const box = ({ name, label }) => make("label", {}, make("input", {
    type: "checkbox",
    checked: hidden.has(name),
    onchange: ({ target }) => {
      hidden[target.checked ? "add" : "delete"](name)
      board.attempt(refresh)
    },
  }), label)
  open(board, say("link"),
    make("div", { className: "line" }, link, copier(say("copyLink"), link)), remark, qr,
    make("h3", {}, say("hide")), make("div", { className: "checks" }, ...board.controls.specs.filter(spec => spec.shown || hidden.has(spec.name)).map(box)),
    make("h3", {}, say("embed")), make("div", { className: "line" }, embed, copier(say("copy"), embed)))
  return refresh()
}

export async function code(board) {
  const value = await (await made(board.about({ script: true }))).text()
  const box = make("textarea", { value, readOnly: true, wrap: "off", "aria-label": say("script") })
  open(board, say("script"), box,
    make("div", { className: "line" }, copier(say("copy"), box), button(say("save"), () => save(`${board.page}.py`, new Blob([value])))))
}

export function chartMenu(board, name, anchor, picture) {
  const file = `${board.page}-${name}`, filled = board.channel.newest.full === name, box = anchor.getBoundingClientRect()
  const item = (word, action) => button(say(word), () => {
    menu.hidePopover()
    board.attempt(action)
  })
  const menu = make("div", { className: "chart-menu", popover: "auto", ontoggle: ({ newState }) => newState === "closed" && menu.remove() },
    board.offers("fill") ? item(filled ? "unfill" : "fill", () => board.change({ full: filled ? null : name })) : "",
    ...["png", "svg"].map(format => item(format, async () => save(`${file}.${format}`, await picture(format)))),
    board.offers("csv") ? item("csv", () => board.download(`${file}.csv`, { chart: name })) : "")
  Object.assign(menu.style, { top: `${Math.min(box.bottom, innerHeight - 150)}px`, right: `${innerWidth - box.right}px` })
  anchor.after(menu)
  menu.showPopover()
  menu.firstElementChild.focus()
}
