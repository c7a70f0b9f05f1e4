// Loads each script that only a few pages need, when such a page is first shown.
{
  const base = new URL(document.currentScript.getAttribute("src"), location.href)
  const waiting = new Map(Object.entries(gbScriptsBySelector))
  const load = () => {
    for (const [selector, file] of waiting) {
      if (!document.querySelector(selector)) continue
      waiting.delete(selector)
      document.head.append(Object.assign(document.createElement("script"), { src: new URL(file, base) }))
    }
  }
  load()
  // The theme announces each page that it loads in place.
  globalThis.document$?.subscribe(load)
}
