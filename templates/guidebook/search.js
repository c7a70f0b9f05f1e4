// The search box. The engine and the index are loaded when the reader turns to it.
for (const box of document.querySelectorAll(".gb-search")) {
  const { root, engine, scopes, words, highlights } = JSON.parse(box.dataset.settings)
  // Under instant loading the address changes, and the box stays.
  const [siteRoot, engineUrl] = [root, engine].map(path => new URL(path || ".", location).href)
  const input = box.querySelector("input"), status = box.querySelector("[role=status]"), list = box.querySelector("ol")
  const toggle = document.getElementById("__search")
  const setOpen = isOpen => toggle.checked === isOpen || toggle.click()
  const element = (tag, className, ...children) => {
    const made = Object.assign(document.createElement(tag), { className })
    made.append(...children)
    return made
  }
  const marked = (text, terms) => {
    const pattern = terms.map(term => term.replace(/[^\p{L}\p{N}]/gu, ".")).join("|")
    const parts = pattern ? text.split(new RegExp(`((?:${pattern})+)`, "iu")) : [text]
    return parts.map((part, at) => at % 2 ? element("mark", "", part) : part)
  }

  // A passage is loaded when its result comes into sight.
  const completions = new WeakMap()
  const inSight = new IntersectionObserver(entries => entries.forEach(each => each.isIntersecting && completions.get(each.target)()))
  const item = (module, result) => {
    const { page } = result, query = highlights ? `?h=${encodeURIComponent(result.words.join(" "))}` : ""
    const article = element("div", "md-search-result__article md-typeset",
      element("div", "gb-trail", page.chapters.join(" › ")), element("div", "gb-found", ...marked(page.title, result.words)))
    const link = Object.assign(element("a", "md-search-result__link", article), { href: page.url + query, target: "_self" })
    let done
    completions.set(link, () => done ??= module.passageOf(result).then(({ anchor, title, text }) => {
      link.hash = anchor
      article.append(element("p", "", ...title ? [element("b", "", ...marked(title, result.words)), " "] : [], ...marked(text, result.words)))
    }, () => {}))
    inSight.observe(link)
    return element("li", "md-search-result__item", link)
  }

  let pending
  const show = async () => {
    const query = input.value
    try {
      const module = await import(engineUrl)
      await Promise.all(scopes[0].indexes.map(([folder]) => module.indexAt(siteRoot, folder)))
      const found = query.trim() && await module.search(siteRoot, scopes, query)
      if (query !== input.value) return
      inSight.disconnect()
      list.replaceChildren(...found ? found.results.map(result => item(module, result)) : [])
      const count = !found ? words.start : found.count > 1 ? words.many.replace("#", found.count) : found.count ? words.one : words.none
      const remark = found?.count && (found.notice || (found.isPartial ? words.partial : found.correction && words.corrected.replace("{query}", () => found.correction)))
      status.textContent = remark ? `${count}. ${remark}` : count
      box.dataset.shown = query
    } catch {
      status.textContent = words.failed
    }
  }
  const refresh = () => pending = show()

  input.addEventListener("focus", () => { setOpen(true); pending ?? refresh() })
  input.addEventListener("input", refresh)
  toggle.addEventListener("change", () => toggle.checked ? input.focus() : input.blur())
  input.form.addEventListener("reset", () => setTimeout(() => { input.focus(); refresh() }))
  input.form.addEventListener("submit", async event => {
    event.preventDefault()
    await pending
    const first = list.querySelector("a")
    if (first) completions.get(first)().then(() => first.click())
  })
  list.addEventListener("click", () => setOpen(false))
  addEventListener("keydown", event => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return
    if (!toggle.checked) {
      const isTyping = event.composedPath()[0].closest?.("input:not([type=radio], [type=checkbox]), textarea, select, [contenteditable]")
      if (isTyping || !["f", "s", "/"].includes(event.key)) return
      event.preventDefault()
      setOpen(true)
      input.select()
    } else if (event.key === "Escape" || event.key === "Tab") {
      setOpen(false)
    } else if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault()
      const stops = [input, ...list.querySelectorAll("a")]
      stops.at((Math.max(0, stops.indexOf(document.activeElement)) + (event.key === "ArrowUp" ? -1 : 1)) % stops.length).focus()
    } else if (event.key !== "Enter") {
      input.focus()
    }
  })

  const parameters = new URLSearchParams(location.search)
  if (parameters.get("q")) {
    input.value = parameters.get("q")
    setOpen(true)
    refresh()
  }
  if (highlights && parameters.get("h")) {
    const terms = parameters.get("h").split(" ").filter(Boolean), texts = []
    const walker = document.createTreeWalker(document.querySelector("article"), NodeFilter.SHOW_TEXT)
    while (walker.nextNode()) texts.push(walker.currentNode)
    for (const node of texts.filter(each => !each.parentElement.closest("svg, math, script, style"))) {
      const parts = marked(node.data, terms)
      parts.forEach(part => part.setAttribute?.("data-md-highlight", ""))
      if (parts.length > 1) node.replaceWith(...parts)
    }
  }
}
