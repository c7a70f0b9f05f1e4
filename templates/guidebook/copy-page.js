// Copies the page's Markdown, and says so beside the button.
addEventListener("click", async event => {
  const button = event.target.closest?.(".gb-copy-page")
  if (!button || !navigator.clipboard?.write || event.ctrlKey || event.metaKey || event.shiftKey) return
  event.preventDefault()
  const text = fetch(button.href).then(async answer => {
    if (!answer.ok) throw new Error(answer.statusText)
    return new Blob([await answer.text()], { type: "text/plain" })
  })
  try {
    // Safari allows this only during the click, so it gets a promise.
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": text })])
  } catch {
    return location.assign(button.href)
  }
  const said = Object.assign(document.createElement("span"), { role: "status" })
  button.querySelector("span")?.remove()
  button.append(said)
  said.textContent = button.dataset.copied
  setTimeout(() => said.remove(), 2500)
})
