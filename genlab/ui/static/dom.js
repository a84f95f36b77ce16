// Text always goes in as text, never as markup.
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag)
  for (const [name, value] of Object.entries(properties)) {
    if (name === "role" || name.includes("-")) element.setAttribute(name, value)
    else element[name] = value
  }
  element.append(...children)
  return element
}

// Writing the same text again would still make the browser lay the page out.
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text
}

export const button = (text, onclick) => make("button", { type: "button", onclick }, text)
