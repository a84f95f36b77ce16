export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties?: Record<string, unknown>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag]
export function setText(element: Element, text: string): void
export function button(text: string, onclick: () => void): HTMLButtonElement
