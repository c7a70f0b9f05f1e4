// Shows the engine's results in the search box, and their words on the page that the reader opens.
const RESULTS_AT_ONCE = 20, TYPING_PAUSE_MS = 120

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className })
  made.append(...children)
  return made
}

// Returns a text's pieces, with a `mark` around each of the words.
function marked(engine, text, words) {
  const pieces = []
  let done = 0
  for (const [start, end] of engine.placesOf(text, words)) {
    if (end <= done) continue
    if (start > done || !done) pieces.push(text.slice(done, start), element("mark", ""))
    pieces.at(-1).append(text.slice(Math.max(start, done), end))
    done = end
  }
  return [...pieces, text.slice(done)]
}

// Returns the scopes of the version that the header names. On an unversioned page that is the reader's last.
function currentScopes({ scopes, versions, words }) {
  const links = [...document.querySelectorAll(".gb-menus[data-scope=none] .gb-menu--version a")]
  const [own, original] = versions[links.find(link => link.ariaCurrent)?.textContent] ?? []
  if (own === undefined) return scopes
  const version = links.find(link => !Object.hasOwn(versions, link.textContent))?.textContent
  return [
    { indexes: [[own, ""]] },
    { ...scopes[0], notice: words.inVersion.replace("{version}", () => version) },
    ...original === undefined ? [] : [{ ...scopes.at(-1), indexes: [[original, ""]] }],
  ]
}

function statusOf(found, results, words) {
  const filled = (text, query) => query && text.replace("{query}", () => query)
  const count = results.length > 1 ? words.many.replace("#", results.length) : results.length ? words.one : words.none
  const hasWhole = some => some.some(each => each.isWhole)
  const partial = !hasWhole(results) && (hasWhole(found.results) ? words.wholeElsewhere : words.partial)
  const remarks = results.length
    ? [found.notice, filled(words.corrected, found.correction), filled(words.lacking, found.lacking) || partial]
    : [found.results.length && words.elsewhere]
  // A full-width stop brings its own space.
  const told = remarks.filter(Boolean).join(" ").replaceAll("。 ", "。")
  return told ? words.status.replace("{count}", () => count).replace("{remarks}", () => told) : count
}

// Takes over a search box. Returns a function that shows the results of what the box holds.
export function connect(engine, box, settings, close) {
  const { root, words, highlights } = settings
  const input = box.querySelector("input"), status = box.querySelector("[role=status]")
  const list = box.querySelector("ol"), partMenu = box.querySelector("select")

  // A passage is loaded when its result comes into sight, unless the next key has replaced it by then.
  const completions = new WeakMap()
  const inSight = new IntersectionObserver(entries => setTimeout(() => {
    for (const each of entries) if (each.isIntersecting && each.target.isConnected) completions.get(each.target)()
  }, TYPING_PAUSE_MS))
  const item = result => {
    const { page } = result
    const trail = [page.chapters.join(" › ") || (page.isPost && words.posts), page.date].filter(Boolean).join(" · ")
    const article = element("div", "md-search-result__article md-typeset",
      element("div", "gb-trail", trail), element("div", "gb-found", ...marked(engine, page.title, engine.wordsOf(result))))
    const link = Object.assign(element("a", "md-search-result__link", article), { href: page.url, target: "_self" })
    let request, passage
    const complete = () => request ??= engine.passageOf(result).then(found => {
      const { anchor, title, text, words } = passage = found
      link.search = highlights && words.length ? `?h=${encodeURIComponent(words.join(" "))}` : ""
      link.hash = anchor
      article.append(element("p", "", ...title ? [element("b", "", ...marked(engine, title, words)), " "] : [], ...marked(engine, text, words)))
    }, () => { passage = { isNamed: true } })
    completions.set(link, complete)
    inSight.observe(link)
    link.addEventListener("click", event => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return
      if (!passage) {
        // The section is not known yet.
        event.preventDefault()
        complete().then(() => link.click())
        return
      }
      close()
      if (passage.isNamed) return
      const isSamePage = link.hash && link.pathname === location.pathname && link.search === location.search
      if (isSamePage) setTimeout(() => reveal(engine, passage.words))
      else try { sessionStorage.setItem("gb-found", JSON.stringify([link.pathname, passage.words])) } catch {}
    })
    return element("li", "md-search-result__item", link)
  }

  const append = results => {
    const items = results.slice(0, RESULTS_AT_ONCE).map(item), rest = results.slice(RESULTS_AT_ONCE)
    list.append(...items)
    if (rest.length) {
      const more = element("li", "", element("button", "gb-more-results", words.more))
      more.addEventListener("click", () => {
        append(rest)[0].querySelector("a").focus()
        more.remove()
      })
      list.append(more)
    }
    return items
  }

  const offerParts = indexes => {
    const parts = [...new Set(indexes.flatMap(index => index.parts))]
    if (parts.length && indexes.some(index => index.pages.some(page => page.isPost))) parts.push(words.posts)
    if (partMenu.options.length === 1) partMenu.append(...[...new Set(parts)].map(part => new Option(part)))
    partMenu.hidden = parts.length < 2
  }
  const isInPart = page => !partMenu.value || partMenu.value === (page.isPost ? words.posts : page.part)

  return async () => {
    const query = input.value, scopes = currentScopes(settings)
    offerParts(await Promise.all(scopes[0].indexes.map(([folder]) => engine.indexAt(root, folder))))
    // Keys that are already waiting go first, and make this search needless.
    await new Promise(resolve => setTimeout(resolve))
    const found = query === input.value && query.trim() && await engine.search(root, scopes, query, isInPart)
    if (query !== input.value) return
    const results = found ? found.results.filter(each => isInPart(each.page)) : []
    inSight.disconnect()
    list.replaceChildren()
    append(results)
    status.textContent = found ? statusOf(found, results, words) : words.start
    box.dataset.shown = query
  }
}

function articleTexts() {
  const walker = document.createTreeWalker(document.querySelector("article"), NodeFilter.SHOW_TEXT), texts = []
  while (walker.nextNode()) texts.push(walker.currentNode)
  return texts.filter(each => !each.parentElement.closest("svg, math, script, style"))
}

export function highlight(engine, words) {
  for (const node of articleTexts()) {
    const pieces = marked(engine, node.data, words)
    pieces.forEach(piece => piece.setAttribute?.("data-md-highlight", ""))
    if (pieces.length > 1) node.replaceWith(...pieces)
  }
}

// Brings the best match of the address's section into sight, and opens the tabs and details around it.
export function reveal(engine, words) {
  const article = document.querySelector("article")
  const heading = document.getElementById(decodeURIComponent(location.hash.slice(1)))
  const follows = (node, other) => other.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_FOLLOWING
  const end = [...article.querySelectorAll(":is(h2, h3, h4, h5, h6)[id]")].find(each => !heading || follows(each, heading))
  const texts = articleTexts().filter(node => (!heading || follows(node, heading)) && !(end && follows(node, end)))
  // Each block with its own text, and not that of the blocks inside it.
  const blocks = new Map()
  for (const node of texts) {
    const block = node.parentElement.closest("p, li, tr, pre, dt, dd, summary, label, div, h1, h2, h3, h4, h5, h6")
    blocks.set(block, (blocks.get(block) ?? "") + node.data)
  }
  const merit = ([block, text]) => {
    const places = engine.placesOf(text, words)
    const different = some => new Set(some.map(([, , word]) => word)).size
    // Of two equal matches, one that is open wins.
    return places.length && different(places) + different(places.filter(place => engine.isWholeName(text, place))) + (block.offsetParent ? 0.5 : 0)
  }
  const merits = [...blocks].map(merit), best = Math.max(0, ...merits)
  const target = best ? [...blocks.keys()][merits.indexOf(best)] : heading
  if (!target) return
  for (let around = target; around !== article && around; around = around.parentElement) {
    if (around instanceof HTMLDetailsElement) around.open = true
    if (!around.matches(".tabbed-block")) continue
    const input = around.closest(".tabbed-set").querySelectorAll(":scope > input")[[...around.parentElement.children].indexOf(around)]
    // A click would store the tab as the reader's choice for all pages.
    Object.assign(input ?? {}, { checked: true })
    input?.dispatchEvent(new Event("change"))
  }
  heading?.scrollIntoView()
  if (target.getBoundingClientRect().top > innerHeight * 0.8) target.scrollIntoView({ block: target.clientHeight < innerHeight / 2 ? "center" : "start" })
  // In a tall block, such as a long listing, the match can still be below the window.
  const mark = target.querySelector("[data-md-highlight]")
  if (mark && mark.getBoundingClientRect().top > innerHeight * 0.8) mark.scrollIntoView({ block: "center" })
}
