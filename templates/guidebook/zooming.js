// An enlarged diagram opens at a size that can be read. This lets mouse, touch and keyboard zoom and pan it.
document.addEventListener("beforetoggle", ({ target: frame, newState }) => {
  if (newState !== "open" || !frame.matches(".gb-drawing:not(.gb-movable)")) return
  const svg = frame.querySelector(":scope > svg"), pointers = new Map()
  let x = 0, y = 0, scale = 1

  const pan = (dx, dy) => {
    const within = (value, size) => Math.max(-size * (scale - 1) / 2, Math.min(value, size * (scale - 1) / 2))
    x = within(x + dx, svg.clientWidth)
    y = within(y + dy, svg.clientHeight)
    svg.style.transform = scale > 1 ? `translate(${x}px, ${y}px) scale(${scale})` : ""
  }
  // The point at `clientX` and `clientY` stays where it is. Without one, the middle of the frame does.
  const zoom = (factor, clientX, clientY) => {
    const box = svg.getBoundingClientRect(), before = scale
    const dx = clientX === undefined ? -x : clientX - box.x - box.width / 2
    const dy = clientY === undefined ? -y : clientY - box.y - box.height / 2
    scale = Math.max(1, Math.min(scale * factor, 40))
    pan(dx * (1 - scale / before), dy * (1 - scale / before))
  }
  const factors = { in: 1.5, out: 1 / 1.5, fit: 0, "+": 1.5, "=": 1.5, "-": 1 / 1.5, 0: 0 }
  const steps = { ArrowLeft: [80, 0], ArrowRight: [-80, 0], ArrowUp: [0, 80], ArrowDown: [0, -80] }
  const whileOpen = (type, act) =>
    frame.addEventListener(type, event => frame.matches(":popover-open") && act(event), { passive: false })

  frame.classList.add("gb-movable")
  frame.tabIndex = -1
  for (const button of frame.querySelectorAll("[data-zoom]")) {
    button.hidden = false
    button.addEventListener("click", () => zoom(factors[button.dataset.zoom]))
  }
  frame.addEventListener("beforetoggle", () => { zoom(0); pointers.clear() })
  frame.addEventListener("toggle", ({ newState }) => {
    if (newState !== "open") return
    const { width, height } = svg.viewBox.baseVal
    const fitted = Math.min(svg.clientWidth, svg.clientHeight * width / height)
    zoom(1.2 * parseFloat(getComputedStyle(frame).getPropertyValue("--gb-least")) / fitted || 1)
    // Start at its left edge or at its top, whichever way it is too large.
    pan(Math.max(0, fitted * scale - svg.clientWidth) / 2, Math.max(0, fitted * scale * height / width - svg.clientHeight) / 2)
  })
  whileOpen("wheel", event => {
    event.preventDefault()
    zoom(Math.exp(-event.deltaY / (event.ctrlKey ? 100 : 400)), event.clientX, event.clientY)
  })
  whileOpen("keydown", event => {
    if (event.ctrlKey || event.metaKey || event.altKey) return
    if (event.key in factors) zoom(factors[event.key])
    else if (event.key in steps) pan(...steps[event.key])
    else return
    event.preventDefault()
  })
  whileOpen("pointerdown", event => {
    if (event.target.closest("button, a")) return
    pointers.set(event.pointerId, event)
    frame.setPointerCapture(event.pointerId)
  })
  whileOpen("lostpointercapture", event => event.target === frame && pointers.delete(event.pointerId))
  whileOpen("pointermove", event => {
    const last = pointers.get(event.pointerId)
    if (!last) return
    const other = [...pointers.values()].find(each => each !== last)
    const apart = each => Math.hypot(each.clientX - other.clientX, each.clientY - other.clientY) || 1
    if (other) zoom(apart(event) / apart(last), other.clientX, other.clientY)
    else pan(event.clientX - last.clientX, event.clientY - last.clientY)
    pointers.set(event.pointerId, event)
  })
}, true)
