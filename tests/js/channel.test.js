import assert from "node:assert/strict"
import { test } from "node:test"
import { Channel, MOST_KEPT, PROGRESS_MS } from "../../genlab/ui/static/channel/channel.js"

/** A channel whose source notes each request, and answers the last one when told to. */
function started(values = {}) {
  const sent = []
  const shown = []
  let listener
  const source = { open: given => (listener = given), send: request => sent.push(request), close() {} }
  const channel = new Channel(source, { page: "p", locale: "en" }, values, answer => shown.push(answer))
  const reply = (more = {}) => {
    const { values, has } = sent.at(-1)
    const part = (name, stamp) => (has[name] === stamp ? { stamp } : { stamp, json: `content ${stamp}` })
    const parts = { frame: part("", "frame"), panels: { fit: part("fit", `k=${values.k}`) } }
    listener.receive({ values, query: values, ...parts, notices: [], waiting: false, repeatable: true, ...more })
  }
  listener.connected()
  return { channel, listener, sent, shown, reply }
}

const ks = list => list.map(({ values }) => values.k)

test("one request is on its way at a time, and only the newest values follow it", () => {
  const { channel, sent, shown, reply } = started({ k: "1" })
  for (const k of "234") channel.change({ k })
  assert.deepEqual(ks(sent), ["1"])
  reply()
  assert.ok(channel.busy)
  reply()
  assert.deepEqual(ks(sent), ["1", "4"])
  assert.deepEqual(ks(shown), ["1", "4"])
  assert.ok(!channel.busy)
})

test("a request names the values before it, and null means the default", () => {
  const { channel, sent, reply } = started({ k: "1", seed: "2" })
  reply()
  channel.change({ k: "abc", seed: null })
  assert.deepEqual(sent[1].values, { k: "abc" })
  assert.deepEqual(sent[1].previous, { k: "1", seed: "2" })
})

test("parts that Python leaves out are filled in", () => {
  const { channel, sent, shown, reply } = started({ k: "1" })
  reply()
  channel.change({ k: "2" })
  reply()
  assert.deepEqual(sent[1].has, { "": "frame", fit: "k=1" })
  assert.equal(shown[1].frame.json, "content frame")
})

test("values fetched ahead are not shown until they are wanted, and then need no request", () => {
  const { channel, sent, shown, reply } = started({ k: "1" })
  reply()
  channel.expect([{ k: "2" }])
  assert.ok(sent[1].ahead && !channel.busy)
  reply()
  assert.deepEqual(ks(shown), ["1"])
  channel.change({ k: "2" })
  assert.deepEqual(ks(shown), ["1", "2"])
  assert.equal(sent.length, 2)
})

test("an answer that a kept one has overtaken is not shown", () => {
  const { channel, shown, reply } = started({ k: "1" })
  reply()
  channel.change({ k: "2" })
  channel.change({ k: "1" })
  reply()
  assert.deepEqual(ks(shown), ["1", "1"])
  assert.ok(!channel.busy)
})

test("when Python declines a guess, guessing stops and a move made meanwhile still goes", () => {
  const { channel, listener, sent, reply } = started({ k: "1" })
  reply()
  channel.expect([{ k: "2" }, { k: "3" }])
  channel.change({ k: "9" })
  listener.receive(null)
  reply()
  assert.deepEqual(ks(sent), ["1", "2", "9"])
})

for (const more of [{ repeatable: false }, { notices: ["ignored"] }])
  test(`an answer with ${Object.keys(more)} is neither kept nor guessed at without end`, () => {
    const { channel, sent, reply } = started({ k: "1" })
    channel.expect([{ k: "1" }])
    reply(more)
    assert.equal(sent.length, 1)
    channel.change({ k: "1" })
    assert.equal(sent.length, 2)
  })

test("only the latest answers are kept", () => {
  const { channel, sent, reply } = started({ k: "0" })
  reply()
  for (let k = 1; k <= MOST_KEPT; k++) {
    channel.change({ k: String(k) })
    reply()
  }
  channel.change({ k: "1" })
  channel.change({ k: "0" })
  assert.deepEqual(ks(sent).slice(-2), [String(MOST_KEPT), "0"])
})

test("slow parts are asked for again after a pause, or as soon as they are ready", t => {
  t.mock.timers.enable({ apis: ["setTimeout"] })
  const { channel, listener, sent, reply } = started({ k: "1" })
  const slow = { panels: { fit: { progress: 0.5 } } }
  reply(slow)
  assert.ok(channel.busy)
  t.mock.timers.tick(PROGRESS_MS)
  reply(slow)
  listener.receive("ready")
  reply()
  t.mock.timers.tick(10 * PROGRESS_MS)
  listener.receive("ready")
  assert.equal(sent.length, 3)
  assert.ok(!channel.busy)
})

test("a kept answer with slow parts is shown at once and then completed", () => {
  const { channel, sent, shown, reply } = started({ k: "1" })
  reply()
  channel.expect([{ k: "2" }])
  reply({ waiting: true })
  channel.change({ k: "2" })
  assert.deepEqual(ks(shown), ["1", "2"])
  assert.deepEqual([sent[2].values, sent[2].ahead], [{ k: "2" }, undefined])
})

test("waiting steps of a drag become one, and no click is lost with the connection", () => {
  const { channel, listener, sent, reply } = started()
  for (const to of [1, 2, 3]) channel.click({ panel: "fit", at: [to - 1], to: [to] })
  reply()
  listener.disconnected()
  channel.change({ k: "5" })
  assert.equal(sent.length, 2)
  listener.connected()
  assert.deepEqual(sent[2].click, { panel: "fit", at: [0], to: [3] })
  assert.deepEqual(sent[2].values, { k: "5" })
})

test("a waiting step of one slider is not lost to a step of another", () => {
  const { channel, sent, reply } = started()
  channel.click({ panel: "inputs", at: [0, 1, 0, 0], to: [0, 2] })
  channel.click({ panel: "inputs", at: [3, 2, 0, 0], to: [3, 5] })
  reply()
  reply()
  assert.deepEqual(
    sent.slice(1).map(({ click }) => click.to),
    [
      [0, 2],
      [3, 5],
    ],
  )
})

test("whatever the order of events, the screen ends on the newest values", () => {
  let seed = 1
  const random = n => {
    seed = (seed * 48271) % 2147483647
    return seed % n
  }
  for (let trial = 0; trial < 300; trial++) {
    const { channel, listener, sent, shown, reply } = started({ k: "0" })
    let [answered, last] = [0, "0"]
    const answer = (decline = false) => {
      assert.ok(sent.length <= answered + 1)
      if (sent.length === answered) return false
      answered++
      if (decline && sent.at(-1).ahead) listener.receive(null)
      else reply()
      return true
    }
    const events = [
      () => {
        last = String(random(5))
        channel.change({ k: last })
      },
      () => channel.expect([{ k: String(random(5)) }]),
      () => listener.receive("ready"),
      () => answer(),
      () => answer(true),
      () => {
        listener.disconnected()
        answered = sent.length
        listener.connected()
      },
    ]
    for (let step = 0; step < 30; step++) events[random(events.length)]()
    for (let step = 0; step < 10; step++) answer()
    assert.deepEqual([shown.at(-1).values.k, channel.busy], [last, false])
  }
})
