// The search box. The engine, its display and the index are loaded when the reader turns to it.
for (const box of document.querySelectorAll(".gb-search")) {
  const settings = JSON.parse(box.dataset.settings)
  // Under instant loading the address changes, and the box stays.
  settings.root = new URL(settings.root || ".", location).href
  const modules = () => Promise.all(settings.modules.map(path => import(settings.root + path)))
  const input = box.querySelector("input"), partMenu = box.querySelector("select"), list = box.querySelector("ol")
  const toggle = document.getElementById("__search")
  const setOpen = isOpen => toggle.checked === isOpen || toggle.click()

  let show, pending
  const start = () => modules().then(([engine, display]) => (show ??= display.connect(engine, box, settings, () => setOpen(false)))())
  const refresh = () => pending = (show ?? start)()
    .catch(() => box.querySelector("[role=status]").textContent = settings.words.failed)

  input.addEventListener("focus", () => { setOpen(true); pending ?? refresh() })
  input.addEventListener("input", refresh)
  partMenu.addEventListener("change", refresh)
  toggle.addEventListener("change", () => toggle.checked ? input.focus() : input.blur())
  input.form.addEventListener("reset", () => setTimeout(() => { input.focus(); refresh() }))
  input.form.addEventListener("submit", async event => {
    event.preventDefault()
    await pending
    list.querySelector("a")?.click()
  })
  addEventListener("keydown", event => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return
    if (!toggle.checked) {
      const isTyping = event.composedPath()[0].closest?.("input:not([type=radio], [type=checkbox]), textarea, select, [contenteditable]")
      if (isTyping || !["f", "s", "/"].includes(event.key)) return
      event.preventDefault()
      setOpen(true)
      input.select()
    } else if (event.key === "Tab" && !partMenu.hidden && event.target === (event.shiftKey ? partMenu : input)) {
      event.preventDefault()
      const next = event.shiftKey ? input : partMenu
      next.focus()
    } else if (event.key === "Escape" || event.key === "Tab") {
      setOpen(false)
    } else if (event.target === partMenu) {
      // The menu has its own keys.
    } else if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault()
      const stops = [input, ...list.querySelectorAll("a, .gb-more-results")]
      stops.at((Math.max(0, stops.indexOf(document.activeElement)) + (event.key === "ArrowUp" ? -1 : 1)) % stops.length).focus()
    } else if (event.key !== "Enter") {
      input.focus()
    }
  })

  const parameters = new URLSearchParams(location.search)
  if (parameters.get("q")) input.value = parameters.get("q")
  // On a slow connection, the reader may have turned to the box before this script ran.
  if (parameters.get("q") || document.activeElement === input) {
    setOpen(true)
    refresh()
  }
  // The result that was opened leaves its words here. Storage can be forbidden.
  let found
  try {
    const [path, words] = JSON.parse(sessionStorage.getItem("gb-found"))
    sessionStorage.removeItem("gb-found")
    if (path === location.pathname) found = words
  } catch {}
  const highlighted = settings.highlights && parameters.get("h")?.toLowerCase().split(" ")
  if (found || highlighted) {
    modules().then(([engine, display]) => {
      if (highlighted) display.highlight(engine, highlighted)
      if (found || location.hash) display.reveal(engine, found ?? highlighted)
    })
  }
}
