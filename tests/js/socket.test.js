import assert from "node:assert/strict"
import { test } from "node:test"
import { GIVE_UP_AFTER, SILENT_AFTER, SocketSource, TICK_MS } from "../../genlab/ui/static/channel/socket.js"

/** A connected source, with every socket that it has made and everything that it has reported. */
async function opened(t) {
  const sockets = []
  const events = []
  t.mock.timers.enable({ apis: ["setInterval"] })
  t.mock.property(
    globalThis,
    "WebSocket",
    class {
      sent = []
      constructor() {
        sockets.push(this)
      }
      send(text) {
        this.sent.push(text)
      }
      close() {
        this.closed = true
      }
    },
  )
  const source = new SocketSource({
    url: "ws://127.0.0.1/",
    greeting: "token",
    restore: async () => events.push("restored"),
    onReachable: up => events.push(up ? "up" : "down"),
  })
  source.open({
    connected: () => events.push("connected"),
    disconnected: () => events.push("disconnected"),
    receive: message => events.push(message),
  })
  await sockets[0].onopen()
  assert.deepEqual(events.splice(0), ["up", "connected"])
  return { source, sockets, events, wait: ticks => t.mock.timers.tick(ticks * TICK_MS) }
}

test("a quiet server that answers pings raises no alarm", async t => {
  const { sockets, events, wait } = await opened(t)
  for (let round = 0; round < 20; round++) {
    wait(2)
    sockets[0].onmessage({ data: '"pong"' })
  }
  assert.deepEqual(sockets[0].sent, ["token", ...Array(20).fill('"ping"')])
  assert.deepEqual(events, [])
})

test("silence is reported, and a late answer still counts", async t => {
  const { sockets, events, wait } = await opened(t)
  wait(SILENT_AFTER + 1)
  sockets[0].onmessage({ data: '"ready"' })
  assert.deepEqual(events, ["down", "up", "ready"])
  assert.equal(sockets.length, 1)
})

test("after a long silence it connects afresh, and again if that hangs too", async t => {
  const { sockets, wait } = await opened(t)
  wait(2 * (GIVE_UP_AFTER + 2))
  assert.deepEqual(
    sockets.map(socket => !!socket.closed),
    [true, true, false],
  )
})

test("after an outage, files are restored before any request goes", async t => {
  const { sockets, events, wait } = await opened(t)
  sockets[0].onclose()
  wait(1)
  await sockets[1].onopen()
  assert.deepEqual(events, ["disconnected", "down", "up", "restored", "connected"])
})

test("a closed source stays closed", async t => {
  const { source, sockets, events, wait } = await opened(t)
  source.close()
  wait(100)
  assert.deepEqual([sockets.length, sockets[0].closed, events], [1, true, []])
})
