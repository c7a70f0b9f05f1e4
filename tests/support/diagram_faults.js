// Every piece of diagram text that leaves its box, or has less than 4.5:1 against what is under it.
scheme => {
  document.body.dataset.mdColorScheme = scheme
  const colour = text => {
    const [r, g, b, a = 1] = text.match(/^rgb/) ? text.match(/[\d.]+/g).map(Number) : [0, 0, 0, 0]
    return { rgb: [r, g, b], a }
  }
  const luminance = rgb => rgb
    .map(c => c / 255)
    .map(c => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4)
    .reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0.05)
  const opacity = node => node.matches("svg") ? 1 : getComputedStyle(node).opacity * opacity(node.parentElement)
  const faults = []
  for (const svg of document.querySelectorAll(".gb-drawing > svg")) {
    const shapes = [...svg.querySelectorAll("rect, circle, ellipse, polygon, path")]
      .filter(shape => !shape.closest("defs, marker, symbol, clipPath"))
    for (const text of svg.querySelectorAll("text, tspan")) {
      const box = text.getBoundingClientRect()
      if (text.children.length || !text.textContent.trim() || !box.width) continue
      const centre = new DOMPoint(box.x + box.width / 2, box.y + box.height / 2)
      let under = colour(getComputedStyle(document.body).backgroundColor).rgb
      for (const shape of shapes) {
        const isBelow = shape.compareDocumentPosition(text) & Node.DOCUMENT_POSITION_FOLLOWING
        if (!isBelow || !shape.isPointInFill(centre.matrixTransform(shape.getScreenCTM().inverse()))) continue
        const style = getComputedStyle(shape), fill = colour(style.fill)
        const alpha = fill.a * style.fillOpacity * opacity(shape)
        under = under.map((c, i) => c * (1 - alpha) + fill.rgb[i] * alpha)
      }
      const [a, b] = [luminance(colour(getComputedStyle(text).fill).rgb), luminance(under)]
      const contrast = Math.max(a, b) / Math.min(a, b)
      if (contrast < 4.5) faults.push(`${scheme}: "${text.textContent}" has contrast ${contrast.toFixed(1)}`)
      const frame = text.closest(".node")?.querySelector(".label-container")?.getBoundingClientRect()
      const spills = frame && Math.max(frame.left - box.left, box.right - frame.right, frame.top - box.top, box.bottom - frame.bottom) > 1
      if (spills) faults.push(`${scheme}: "${text.textContent}" leaves its box`)
    }
  }
  return faults
}
