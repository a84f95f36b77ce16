// The panels: charts, verdicts and tables, each of which can be stale or show an error.
import { make, setText } from "./dom.js"
import { drawLegend } from "./legend.js"
import { Plot } from "./plot.js"

function Chart(body, onClick) {
  const title = make("h2"), legend = make("div", { className: "legend" }), note = make("p", { className: "note" })
  const flag = make("p", { className: "flag" }), holder = make("div", { className: "plot", role: "img" })
  const plot = new Plot(holder)
  body.append(make("header", {}, title, legend), make("div", { className: "stage" }, holder, flag), note)
  if (onClick) {
    holder.classList.add("clickable")
    holder.onclick = event => {
      const at = plot.locate(event)
      if (at) onClick(at)
    }
  }
  return {
    write(content) {
      setText(title, content.title)
      setText(note, content.note)
      setText(flag, content.flag)
      holder.setAttribute("aria-label", content.title)
      drawLegend(legend, content.figure.data)
      plot.draw(content.figure)
    },
    close: () => plot.close(),
  }
}

function Verdict(body) {
  const label = make("strong"), sentence = make("span"), detail = make("p", { className: "detail" })
  body.append(make("p", {}, label, " ", sentence), detail)
  return {
    write(content) {
      label.dataset.tone = content.tone
      setText(label, content.label)
      setText(sentence, content.sentence)
      setText(detail, content.detail)
    },
  }
}

function Table(body) {
  const table = body.appendChild(make("table"))
  const row = (cells, scope) => make("tr", {}, ...cells.map((text, i) =>
    scope === "col" || i === 0 ? make("th", { scope }, text) : make("td", {}, text)))
  return {
    write: ({ header, rows }) => table.replaceChildren(
      make("thead", {}, row(header, "col")), make("tbody", {}, ...rows.map(cells => row(cells, "row")))),
  }
}

const KINDS = { Chart, Verdict, Table }

export class Panel {
  body = make("div", { className: "body" })
  progress = make("progress", { hidden: true, "aria-label": "Computing" })
  error = make("p", { className: "error", role: "alert" })

  constructor(name, onClick) {
    this.onClick = onClick
    this.element = make("section", { className: "panel", "data-panel": name }, this.body, this.progress, this.error)
  }

  take(part) {
    this.progress.hidden = !("progress" in part)
    if ("progress" in part) this.progress.value = part.progress
    setText(this.error, part.error ?? "")
    this.element.classList.toggle("stale", !part.stamp)
    if (part.json) Object.assign(this, { json: part.json, outdated: true })
  }

  // Figures name their colours as CSS variables, so that Python need not know the theme.
  draw(colour) {
    const content = JSON.parse(this.json.replace(/"var\((--[\w-]+)\)"/g, (_, name) => JSON.stringify(colour(name))))
    if (content.kind !== this.kind) {
      this.close()
      this.body.replaceChildren()
      this.element.dataset.kind = this.kind = content.kind
      this.view = KINDS[content.kind](this.body, this.onClick)
    }
    this.view.write(content)
    this.outdated = false
  }

  close() {
    this.view?.close?.()
  }
}
