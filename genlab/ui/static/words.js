// Python sends the board's words in the viewer's language.
let words = {}

export function learn(lang, translated) {
  document.documentElement.lang = lang
  words = translated
}

export const say = (key, fields = {}) => (words[key] ?? "").replace(/\{(\w+)\}/g, (_, name) => fields[name])
