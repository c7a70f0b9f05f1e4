// Shows the changes since the version that a reader picks. `publish/comparisons.py` describes the data.
{
  const element = (tag, properties, ...children) => {
    const made = Object.assign(document.createElement(tag), properties)
    made.append(...children)
    return made
  }
  const code = text => element("code", {}, text)

  const comparison = ({ versions, words, refs, pages, changes }, from, to, root) => {
    const [old, now] = [versions.indexOf(from), versions.indexOf(to)]
    if (old < 0 || now < 0) throw new Error("The data is from another build.")
    const holds = ([firstOld, lastOld, firstNew, lastNew]) => firstOld <= old && old <= lastOld && firstNew <= now && now <= lastNew
    const valueAt = (steps, version) => steps?.findLast(([first]) => first <= version)?.[1]
    const item = change => {
      const [title, address] = pages[change.is_gone && !change.field ? old : now][change.page]
      const name = change.field ? [title, " ", code(change.field)] : [title]
      const href = root + address + (change.anchor ? `#${encodeURIComponent(change.anchor)}` : "")
      const values = { name: change.name, was: valueAt(change.was, old), now: valueAt(change.now, now) }
      const text = words[change.message].split(/\{(name|was|now)\}/)
        .map((piece, place) => place % 2 === 0 ? piece : values[piece] ? code(values[piece]) : words.change_none)
      const subject = change.is_gone ? name : [element("a", { href }, ...name)]
      return element("li", {}, ...subject, words.change_colon, ...text, change.variant ? ` (${change.variant})` : "")
    }
    const listed = changes.filter(change => change.pairs.some(holds))
    const sections = [...new Set(listed.map(change => change.section))].flatMap((section, place) => [
      element("h2", { id: `changes-${place + 1}` }, words[section]),
      element("ul", { className: "gb-changes" }, ...listed.filter(change => change.section === section).map(item)),
    ])
    const notes = [...refs[old], ...refs[now]].map(note => element("p", { className: "gb-changes-ref" }, note))
    return [...(listed.length ? sections : [element("p", {}, words.changes_nothing)]), ...notes]
  }

  const start = () => {
    const form = document.querySelector("form.gb-picker")
    if (!form?.hidden) return
    form.hidden = false
    const [from, to] = form.querySelectorAll("select")
    const [lists, intro] = [".gb-comparison", ".gb-changes-from"].map(each => document.querySelector(each))
    let shown = from.value
    let loading = null
    const show = async () => {
      try {
        loading ??= fetch(form.dataset.file).then(answer => answer.json())
        const data = await loading
        lists.replaceChildren(...comparison(data, from.value, form.dataset.version, form.dataset.root))
        shown = from.value
        intro.textContent = data.words.changes_from.replace("{version}", () => shown)
        form.querySelector("output").value = ""
        history.replaceState(history.state, "", `?${new URLSearchParams({ from: shown })}${location.hash}`)
      } catch {
        // The menu must not name a version that the lists are not about.
        loading = null
        from.value = shown
        form.querySelector("output").value = form.dataset.failed
      }
    }
    from.addEventListener("change", show)
    to.addEventListener("change", () => {
      const target = `${to.value}?${new URLSearchParams({ from: from.value })}`
      // The browser may keep this page for the way back.
      to.value = [...to.options].find(option => option.defaultSelected).value
      location.assign(target)
    })
    const wanted = new URLSearchParams(location.search).get("from")
    if (wanted !== shown && [...from.options].some(option => option.value === wanted)) {
      from.value = wanted
      show()
    } else if (wanted && wanted !== shown) {
      form.querySelector("output").value = form.dataset.unknown.replace("{version}", () => wanted)
    }
  }
  start()
  globalThis.document$?.subscribe(start)
}
