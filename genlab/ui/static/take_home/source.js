// Answers the board's requests from an exported file. It only looks answers up.
/** @import { Answer, Listener, Part, Request, Source, Values } from "../channel/protocol" */
/** @import { Contents, Sweep } from "./types" */

/**
 * The answer whose slider is nearest to the value asked for. An arrow key moves a slider by one
 * step, which must take it to the next stored value, however far away that is.
 * @param {Sweep} sweep
 * @param {Pick<Request, "values" | "previous">} request
 * @param {boolean} dragging
 */
export function nearest({ slider, defaultValue, answers }, { values, previous }, dragging) {
  if (!slider) return answers[0]
  /** @param {Values} each */
  const place = each => (slider.log ? Math.log10 : Number)(Number(each[slider.name] ?? defaultValue))
  const before = place(previous)
  const asked = Number.isNaN(place(values)) ? before : place(values)
  /** @param {Answer} answer */
  const distance = answer => Math.abs(place(answer.values) - asked)
  const sorted = answers.toSorted((one, other) => distance(one) - distance(other))
  const stepped = !dragging && values.tour === previous.tour && Math.abs(asked - before) < 2 * slider.step
  return (stepped && sorted.find(answer => (place(answer.values) - before) * (asked - before) > 0)) || sorted[0]
}

/** @implements {Source} */
export class FileSource {
  /** Whether a mouse button or a finger is down. */
  static dragging = false
  /** @type {Listener | undefined} */
  #listener
  #contents
  #unpack
  /** @type {Map<number, Record<string, string>>} The chunks of the last sweep asked for. */
  #chunks = new Map()

  /**
   * @param {Contents} contents
   * @param {(name: string) => Promise<string>} unpack Gives one of the file's blocks.
   */
  constructor(contents, unpack) {
    this.#contents = contents
    this.#unpack = unpack
  }

  /** @param {Listener} listener */
  open(listener) {
    this.#listener = listener
    queueMicrotask(() => this.#listener?.connected())
  }

  /** @param {Request} request */
  send(request) {
    this.#answer(request).then(answer => this.#listener?.receive(answer))
  }

  close() {
    this.#listener = undefined
  }

  /** @type {(request: Request) => Promise<Answer>} */
  async #answer(request) {
    const slide = slideAt(this.#contents, request.values)
    const sweep = this.#contents.sweeps[slide?.sweep ?? 0]
    const answer = sweep && nearest(sweep, request, FileSource.dragging)
    if (!answer) throw new Error("The file has no answer for this slide.")
    const chunks = new Map()
    for (const number of sweep.chunks)
      chunks.set(number, this.#chunks.get(number) ?? JSON.parse(await this.#unpack(`chunk-${number}`)))
    this.#chunks = chunks
    /** @type {(part: Part) => Part} */
    const filled = part => ({
      ...part,
      json: [...chunks.values()].find(all => all[part.stamp ?? ""])?.[part.stamp ?? ""],
    })
    const name = sweep.slider?.name ?? ""
    const { [name]: _asked, ...query } = request.values
    if (answer.query[name]) query[name] = answer.query[name]
    const panels = Object.fromEntries(Object.entries(answer.panels).map(([panel, part]) => [panel, filled(part)]))
    // Which answer is nearest depends on the last one, so the board must not keep them.
    return { ...answer, query, frame: filled(answer.frame), panels, repeatable: false }
  }
}

/**
 * The slide that `tour` and `move` name, or else the first.
 * @param {Contents} contents
 * @param {Values} values
 */
export const slideAt = ({ deck: { slides } }, { tour, move = "0" }) =>
  slides.find(slide => slide.position === Number(tour) && slide.move === Number(move)) ?? slides[0]
