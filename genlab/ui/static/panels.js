// The panels: charts, verdicts and tables, each of which can be stale or show an error.
import { Notes, Table } from "./cells.js"
import { make, setText } from "./dom.js"
import { Inputs } from "./inputs.js"
import { drawLegend } from "./legend.js"
import { Plot } from "./plot.js"
import { listen } from "./pointing.js"
import { say } from "./words.js"

// Only where a figure holds a colour, so that a user's words are left alone.
const COLOUR = /((?:color"|"swatch"):|\[[\d.]+,)"var\((--[\w-]+)\)"/g

const plain = markup => new DOMParser().parseFromString(markup, "text/html").body.textContent

function summary({ title, note, flag, figure: { data, layout } }, clickable) {
  const [x, y] = [layout.xaxis, layout.yaxis].map(({ title: { text } }) => (text.includes("&") ? plain(text) : text))
  const series = data.filter(trace => trace.showlegend).map(trace => trace.name).join(", ")
  return [title, x && y && say("axes", { x, y }), series, flag, note, clickable && say("crosshair")].filter(Boolean).join(". ")
}

function Chart(body, actions) {
  const title = make("h2"), legend = make("div", { className: "legend" }), note = make("p", { className: "note" })
  const flag = make("p", { className: "flag" }), holder = make("div", { className: "plot", role: "img" })
  const plot = new Plot(holder), more = make("button", { type: "button", className: "more" }, "⋯")
  more.onclick = () => actions.menu(more, format => plot.picture(format, { title: title.textContent, flag: flag.textContent, note: note.textContent }))
  body.append(make("header", {}, title, legend, more), make("div", { className: "stage" }, holder, flag), note)
  if (actions.click) listen(holder, plot, actions)
  return {
    write(content) {
      setText(title, content.title)
      setText(note, content.note)
      setText(flag, content.flag)
      holder.ariaLabel = summary(content, actions.click)
      more.ariaLabel = say("chartMenu", content)
      drawLegend(legend, content.figure.data.filter(({ name }) => content.legend?.includes(name) ?? true))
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

const KINDS = { Chart, Verdict, Table, Notes, Inputs }

export class Panel {
  body = make("div", { className: "body" })
  progress = make("progress", { hidden: true, "aria-label": say("computing") })
  error = make("p", { className: "error", role: "alert" })

  constructor(name, actions) {
    this.actions = actions
    this.element = make("section", { className: "panel", "data-panel": name }, this.body, this.progress, this.error)
  }

  take(part) {
    this.progress.hidden = !("progress" in part)
    if ("progress" in part) this.progress.value = part.progress
    setText(this.error, part.error ?? "")
    this.element.classList.toggle("stale", !part.stamp)
    this.element.classList.toggle("failed", "error" in part)
    if (part.stamp && part.stamp !== this.stamp) Object.assign(this, { stamp: part.stamp, json: part.json }).outdate()
  }

  // `outdated` is the time since which the panel has been waiting to be drawn.
  outdate() {
    if (this.json) this.outdated ||= performance.now()
  }

  // Figures name their colours as CSS variables, so that Python need not know the theme.
  draw(colour) {
    const content = JSON.parse(this.json.replace(COLOUR, (_, before, name) => before + JSON.stringify(colour(name))))
    if (content.kind !== this.kind) {
      this.close()
      this.body.replaceChildren()
      this.element.dataset.kind = this.kind = content.kind
      this.view = KINDS[content.kind](this.body, this.actions)
    }
    this.view.write(content)
    this.outdated = null
  }

  close() {
    this.view?.close?.()
  }
}
