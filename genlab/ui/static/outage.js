// While the server is away, Streamlit opens a dialog over the board that blames the internet, in
// English, and quotes any proxy's error page. The board's own notice says what matters.

const closeStreamlitsDialog = () => {
  const close = document.querySelector('[data-testid="stDialog"] button[aria-label="Close"]')
  if (close instanceof HTMLElement) close.click()
}
const observer = new MutationObserver(closeStreamlitsDialog)

/** @param {boolean} offline */
export function showOutage(offline) {
  document.documentElement.classList.toggle("offline", offline)
  if (!offline) return observer.disconnect()
  observer.observe(document.body, { childList: true, subtree: true })
  closeStreamlitsDialog()
}
