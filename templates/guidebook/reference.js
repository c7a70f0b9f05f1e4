// A reference page's tree folds without this. It adds the filter, and opens the branch that an anchor names.
{
  const create = (tag, properties) => Object.assign(document.createElement(tag), properties)
  const branchOf = node => node.querySelector(":scope > details")

  // Shows the fields whose path or own text has all the words, inside their branches. Returns their number.
  const filter = (tree, words) => {
    const nodes = [...tree.querySelectorAll(".gb-node")], around = new Set()
    const matches = new Set(nodes.filter(node => {
      const text = [...node.children].filter(each => each !== branchOf(node)).map(each => each.textContent).join(" ").toLowerCase()
      return words.every(word => text.includes(word))
    }))
    for (const node of nodes.toReversed()) {
      const isShown = matches.has(node) || around.has(node)
      if (isShown) around.add(node.parentElement.closest(".gb-node"))
      node.classList.toggle("gb-unmatched", !isShown)
    }
    for (const node of nodes) if (words.length) branchOf(node)?.toggleAttribute("open", around.has(node))
    return matches.size
  }

  const addControls = tree => {
    const labels = tree.dataset, branches = [...tree.querySelectorAll("details")]
    const input = create("input", { type: "search", placeholder: labels.filter, ariaLabel: labels.filter })
    const status = create("span", { role: "status" })
    // The branches that were open before the reader began to filter.
    let opened = null
    input.addEventListener("input", () => {
      const words = input.value.toLowerCase().match(/\S+/g) ?? []
      opened ??= new Set(branches.filter(each => each.open))
      const count = filter(tree, words)
      status.textContent = words.length ? labels.matches.replace("{count}", count) : ""
      if (words.length) return
      for (const each of branches) each.open = opened.has(each)
      opened = null
    })
    const button = (textContent, open) => create("button", { textContent, onclick: () => branches.forEach(each => each.open = open) })
    const controls = create("div", { className: "gb-filter", lang: labels.language })
    controls.append(input, ...branches.length ? [button(labels.expand, true), button(labels.collapse, false)] : [], status)
    tree.before(controls)
  }

  const named = hash => {
    // An address can have a stray percent sign.
    try { return document.getElementById(decodeURIComponent(hash.slice(1))) } catch { return null }
  }

  const reveal = hash => {
    const heading = named(hash)?.closest(".gb-field")
    if (!heading) return
    if (heading.closest(".gb-unmatched")) {
      const input = document.querySelector(".gb-filter").querySelector("input")
      input.value = ""
      input.dispatchEvent(new Event("input"))
    }
    for (let node = heading.closest(".gb-node"); node; node = node.parentElement.closest(".gb-node")) {
      branchOf(node)?.toggleAttribute("open", true)
    }
    heading.scrollIntoView()
  }

  const start = () => {
    const tree = document.querySelector(".gb-tree[data-filter]")
    if (!tree || document.querySelector(".gb-filter")) return
    addControls(tree)
    reveal(location.hash)
  }
  start()
  if (typeof document$ !== "undefined") document$.subscribe(start)
  addEventListener("hashchange", () => reveal(location.hash))
  addEventListener("click", event => {
    const link = event.target.closest?.("a[href]"), heading = event.target.closest?.(".gb-field")
    // With instant loading, a link within the page fires no `hashchange`.
    if (link?.pathname === location.pathname) reveal(link.hash)
    else if (heading && getSelection().isCollapsed) branchOf(heading.closest(".gb-node"))?.toggleAttribute("open")
  }, true)
}
