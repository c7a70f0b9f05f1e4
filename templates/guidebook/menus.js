// The menus are plain links, which work without this. It closes them, and keeps the reader's place.
{
  const all = selector => [...document.querySelectorAll(selector)]
  const headings = tag => all(`article :is(${tag})[id]`)
  const store = {
    // Storage can be forbidden.
    take(key) {
      try { return [JSON.parse(sessionStorage.getItem(key)), sessionStorage.removeItem(key)][0] } catch { return null }
    },
    put(key, value) {
      try { sessionStorage.setItem(key, JSON.stringify(value)) } catch {}
    },
  }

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
    const candidates = headings("h2, h3, h4, h5, h6")
    const named = candidates.find(heading => heading.matches(":target, :has(:target)"))
    return named && top(named) >= 0 && top(named) < innerHeight ? named : candidates.findLast(heading => top(heading) < 100)
  }

  addEventListener("click", event => {
    const link = event.target.closest?.(".gb-menu a, .gb-banner--version a")
    if (!link) return
    if (link.closest(".gb-menu--version")) store.take("gb-version")
    const heading = currentHeading()
    link.hash = heading && !link.dataset.lacks ? heading.id : ""
    if (link.hash && link.hreflang) {
      const peers = headings(heading.tagName)
      store.put("gb-section", { tag: heading.tagName, index: peers.indexOf(heading), count: peers.length })
    }
  })

  // A translation's headings have other anchors, and mostly the same order.
  const section = store.take("gb-section")
  if (section && !document.getElementById(decodeURIComponent(location.hash.slice(1)))) {
    const peers = headings(section.tag)
    if (peers.length === section.count) location.replace(`#${encodeURIComponent(peers[section.index].id)}`)
  }

  // A page without a version links to the default one. A reader who came from another is led back into it.
  const scope = document.querySelector(".gb-menus")?.dataset.scope
  const versions = all(".gb-menu--version a")
  const last = store.take("gb-version")
  const way = last?.isAway && scope === "default" && document.referrer.startsWith(location.origin) && versions[last.index]
  if (way && !way.dataset.lacks && !way.ariaCurrent) location.replace(way.href + location.hash)
  else if (scope !== "none") store.put("gb-version", { index: versions.findIndex(link => link.ariaCurrent) })
  else if (last) store.put("gb-version", { index: last.index, isAway: true })
}
