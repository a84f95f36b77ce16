export function say(key: string, fields?: Record<string, unknown>): string
