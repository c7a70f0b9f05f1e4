// The menus are plain links, which work without this. It closes them, and keeps the reader's place.
{
  const all = selector => [...document.querySelectorAll(selector)]
  const headings = tag => all(`article :is(${tag})[id]`)
  // A version's label can differ between languages, so the version is remembered by its name.
  const nameOf = link => link?.dataset.version ?? link?.textContent
  // Storage can be forbidden, and then even naming it throws.
  const storeIn = storage => ({
    take(key) {
      try { return [JSON.parse(storage().getItem(key)), storage().removeItem(key)][0] } catch { return null }
    },
    put(key, value) {
      try { storage().setItem(key, JSON.stringify(value)) } catch { return false }
      return true
    },
  })
  const store = storeIn(() => sessionStorage), betweenTabs = storeIn(() => localStorage)
  // How long after a click its page may arrive: in the same tab through a redirect, and in a new tab.
  const REDIRECT_MS = 5000, NEW_TAB_MS = 60_000

  addEventListener("keydown", event => {
    for (const menu of event.key === "Escape" ? all(".gb-menu[open]") : []) {
      menu.open = false
      menu.querySelector("summary").focus()
    }
  })
  addEventListener("focusin", event => all(".gb-menu[open]").forEach(menu => menu.open = menu.contains(event.target)))
  addEventListener("pagehide", () => all(".gb-menu[open]").forEach(menu => menu.open = false))

  // The heading that the address names while it is in sight, and else the last that was scrolled past.
  const currentHeading = () => {
    const top = heading => heading.getBoundingClientRect().top
    const candidates = headings("h2, h3, h4, h5, h6").filter(heading => heading.checkVisibility?.() ?? true)
    const named = candidates.find(heading => heading.matches(":target, :has(:target)"))
    return named && top(named) >= 0 && top(named) < innerHeight ? named : candidates.findLast(heading => top(heading) < 100)
  }

  const tellOnArrival = link => {
    const title = document.querySelector("article h1")?.textContent.replace("¶", "").trim() ?? document.title
    const text = document.querySelector(".gb-menus").dataset.lacksNotice
    store.put("gb-notice", text.replace("{title}", () => title).replace("{edition}", () => link.textContent))
  }
  const tell = text => {
    const shown = Object.assign(document.createElement("p"), { className: "gb-notice gb-notice--arrival", role: "status" })
    document.querySelector("article")?.prepend(shown)
    shown.textContent = text
  }
  const notice = store.take("gb-notice")
  if (notice) tell(notice)

  // Whether the version menu is this page's own. The page for a missing address has the home page's.
  const barePath = address => address.pathname.replace(/(\/index)?(\.html)?\/?$/, "")
  const isListed = () => all(".gb-menu--version a").some(link => barePath(link) === barePath(location))

  addEventListener("click", event => {
    const link = event.target.closest?.(".gb-menu a, .gb-banner--version a")
    if (!link) return
    // A page without a version is the same in all of them, so only its header and its links change.
    const isPlainClick = !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey)
    if (isPlainClick && link.closest(".gb-menus[data-scope=none] .gb-menu--version") && isListed() && store.put("gb-version", nameOf(link))) {
      event.preventDefault()
      location.reload()
      return
    }
    if (link.closest(".gb-menu--version")) store.take("gb-version")
    if (link.dataset.lacks) tellOnArrival(link)
    const heading = currentHeading()
    link.hash = heading && !link.dataset.lacks ? heading.id : ""
    if (link.hash && link.hreflang) {
      const peers = headings(heading.tagName)
      store.put("gb-section", { tag: heading.tagName, index: peers.indexOf(heading), count: peers.length })
    }
  })

  // A translation's headings have other anchors. They mostly keep their order, and often an English term.
  const section = store.take("gb-section"), anchor = decodeURIComponent(location.hash.slice(1))
  if (section && !document.getElementById(anchor)) {
    const peers = headings(section.tag), has = (one, other) => `-${one}-`.includes(`-${other}-`)
    const alike = peers.filter(({ id }) => has(id, anchor) || has(anchor, id))
    const same = peers.length === section.count ? peers[section.index] : alike.length === 1 && alike[0]
    if (same) location.replace(`#${encodeURIComponent(same.id)}`)
  }

  // A page without a version links to the default one. For a reader who came from another, its header
  // shows that other version, and its links lead back into it.
  const menus = document.querySelector(".gb-menus"), scope = menus?.dataset.scope
  const versions = all(".gb-menu--version a"), current = versions.find(link => link.ariaCurrent)
  // A new tab starts without the old one's storage, so its link leaves a note for it.
  const notes = (betweenTabs.take("gb-new-tabs") ?? []).filter(each => Date.now() - each.time < NEW_TAB_MS)
  const note = history.length === 1 ? notes.findLast(each => each.path === barePath(location)) : undefined
  if (notes.some(each => each !== note)) betweenTabs.put("gb-new-tabs", notes.filter(each => each !== note))
  const ownVersion = store.take("gb-version"), ownClick = store.take("gb-clicked")
  const remembered = note?.version ?? ownVersion, clicked = note ?? ownClick
  const way = versions.find(link => nameOf(link) === remembered && !link.ariaCurrent)
  // A redirect changes the path on the way.
  const isRedirected = ({ time }) => Date.now() - time < REDIRECT_MS && document.referrer.startsWith(location.origin)
  const hasFollowed = clicked && (clicked.path === barePath(location) || isRedirected(clicked))
  const hasLeft = way && hasFollowed && (scope === "default" || scope === "other")
  if (hasLeft && clicked.scope === "none" && !clicked.isExact && scope === "default" && !way.dataset.lacks) {
    store.put("gb-version", remembered)
    location.replace(way.href + location.search + location.hash)
  } else {
    if (hasLeft) {
      const text = way.dataset.lacks ? menus.dataset.hadToLeave : menus.dataset.hasLeft
      tell(text.replace("{edition}", () => way.textContent).replace("{version}", () => current?.textContent))
    }
    if (scope === "other") store.put("gb-version", nameOf(current))
    else if (scope !== "default" && remembered) store.put("gb-version", remembered)
  }
  if (scope === "none" && way) {
    const summary = document.querySelector(".gb-menu--version summary")
    summary.firstChild.textContent = way.textContent
    summary.ariaLabel = `${summary.title}: ${way.textContent}`
    versions.forEach(link => link.ariaCurrent = link === way ? "true" : null)
  }
  const version = scope === "other" ? nameOf(current) : scope === "none" && way && remembered
  const noteClick = event => {
    const link = event.target.closest?.("a[href]")
    store.take("gb-clicked")
    // These name the version that they lead to.
    if (!link || link.closest(".gb-menus, .gb-banner--version, .gb-notice, .md-search")) return
    if (link.origin !== location.origin || link.pathname === location.pathname) return
    const click = { path: barePath(link), time: Date.now(), scope, version, isExact: "namesVersion" in link.dataset }
    if (event.type !== "click" || event.ctrlKey || event.metaKey || event.shiftKey || link.target === "_blank") {
      betweenTabs.put("gb-new-tabs", [...betweenTabs.take("gb-new-tabs") ?? [], click])
      return
    }
    // With a target, instant loading leaves the link alone, so that this script runs on arrival.
    if (scope === "none") link.target ||= "_self"
    store.put("gb-clicked", click)
  }
  for (const type of version ? ["click", "auxclick", "contextmenu"] : []) addEventListener(type, noteClick, true)
}
