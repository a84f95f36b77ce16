import assert from "node:assert/strict"
import { test } from "node:test"
import { nearest } from "../../genlab/ui/static/take_home/source.js"

/** The stored value that answers a move of the slider. */
function moved(slider, stored, from, to, dragging = false) {
  const sweep = { slider: { name: "x", ...slider }, defaultValue: from, answers: stored.map(x => ({ values: { x } })) }
  return nearest(sweep, { values: { x: to }, previous: {} }, dragging).values.x
}

test("a drag gets the nearest stored value, and an arrow key the next", () => {
  const move = (...how) => moved({ step: 1 }, ["0", "100", "50"], ...how)
  assert.equal(move("50", "51", true), "50")
  assert.equal(move("50", "51"), "100")
  assert.equal(move("50", "49"), "0")
  assert.equal(move("0", "60"), "50")
  assert.equal(move("100", "101"), "100")
})

test("a logarithmic slider measures distance in powers of ten", () => {
  assert.equal(moved({ step: 0.1, log: true }, ["1", "100"], "1", "20"), "100")
})

test("text that is no value leaves the slider where it was", () => {
  assert.equal(moved({ step: 1 }, ["0", "50"], "50", "many"), "50")
})
