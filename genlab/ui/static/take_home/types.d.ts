/**
 * What a lecture's exported file holds. Each block is gzipped, in base64, in a script element:
 * `packed-plotly`, `packed-contents` (`Contents`), and `packed-chunk-N`, which maps the stamps of
 * parts to their JSON. A part is in one chunk only, and a chunk is unpacked when a slide needs it.
 */
import type { Answer } from "../channel/protocol"
import type { Deck, Slide } from "../lecture/types"

export interface Contents {
  /** Each slide has the index of its sweep. */
  deck: Omit<Deck, "slides"> & { slides: (Slide & { sweep: number })[] }
  sweeps: Sweep[]
}

/** The answers for one view, at the values of its main slider. */
export interface Sweep {
  slider: { name: string; step: number; log: boolean } | null
  /** The slider's value where a request names none. */
  defaultValue: string | null
  /** Their parts have stamps, but no content. */
  answers: Answer[]
  /** The chunks that hold those parts. */
  chunks: number[]
}
