// A room's socket. It comes back by itself after a lost connection, as the board's does.
import { SocketSource } from "../channel/socket.js"

/**
 * @template News
 * @param {string} code
 * @param {object} greeting
 * @param {{ connected(): void, disconnected(): void, receive(news: News): void }} listener
 * @returns {{ send(message: object): void, close(): void }} A message is dropped while there is no connection.
 */
export function connect(code, greeting, listener) {
  const url = new URL(`../room?code=${encodeURIComponent(code)}`, import.meta.url).href.replace(/^http/, "ws")
  const source = new SocketSource({ url, greeting: JSON.stringify(greeting), async restore() {}, onReachable() {} })
  let connected = false
  source.open({
    connected() {
      connected = true
      listener.connected()
    },
    disconnected() {
      connected = false
      listener.disconnected()
    },
    receive: news => listener.receive(/** @type {News} */ (news)),
  })
  return { send: message => connected && source.send(/** @type {any} */ (message)), close: () => source.close() }
}
