// Every piece of diagram text that is too small, leaves its box, is crossed or covered, or has less than 4.5:1
// against what is under it.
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
  const precedes = (one, other) => one.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING
  const alpha = shape => colour(getComputedStyle(shape).fill).a * getComputedStyle(shape).fillOpacity * opacity(shape)
  const fills = (shape, point) => shape.isPointInFill(point.matrixTransform(shape.getScreenCTM().inverse()))
  const pointsOf = line => Array.from({ length: line.getTotalLength() / 3 }, (_, i) =>
    DOMPoint.fromPoint(line.getPointAtLength(3 * i)).matrixTransform(line.getScreenCTM()))

  const faults = []
  for (const svg of document.querySelectorAll(".gb-drawing > svg")) {
    const painted = selector => [...svg.querySelectorAll(selector)].filter(each => !each.closest("defs, marker, symbol, clipPath"))
    const shapes = painted("rect, circle, ellipse, polygon, path")
    const lines = painted(".flowchart-link, .transition, .relation, .messageLine0, .messageLine1, .actor-line")
      .filter(line => line.getTotalLength && parseFloat(getComputedStyle(line).strokeWidth))
      .map(line => [line, pointsOf(line)])

    const page = [svg, document.body].map(each => colour(getComputedStyle(each).backgroundColor)).find(each => each.a)?.rgb ?? [255, 255, 255]
    const painting = layers => layers.reduce((under, shape) =>
      under.map((each, i) => each * (1 - alpha(shape)) + colour(getComputedStyle(shape).fill).rgb[i] * alpha(shape)), page)
    const contrastOf = (...both) => Math.max(...both.map(luminance)) / Math.min(...both.map(luminance))

    for (const text of svg.querySelectorAll("text, tspan, foreignObject *")) {
      const box = text.getBoundingClientRect()
      if (text.children.length || !text.textContent.trim() || !box.width) continue
      const report = what => faults.push(`${scheme}: "${text.textContent}" ${what}`)
      const { c, d } = text.closest("text, foreignObject").getScreenCTM(), scale = Math.hypot(c, d)
      const size = parseFloat(getComputedStyle(text).fontSize) * scale
      if (size < 10) report(`is ${size.toFixed(1)} px`)
      if (text instanceof HTMLElement) continue

      const centre = new DOMPoint(box.x + box.width / 2, box.y + box.height / 2)
      const [below, above] = [true, false].map(side => shapes.filter(shape => !!precedes(shape, text) === side && fills(shape, centre)))
      const contrast = contrastOf(colour(getComputedStyle(text).fill).rgb, painting(below))
      if (contrast < 4.5) report(`has contrast ${contrast.toFixed(1)}`)
      if (above.some(shape => alpha(shape) > 0.5)) report("is under a shape")

      const isInside = ({ x, y }) => Math.abs(x - centre.x) < box.width / 2 - scale && Math.abs(y - centre.y) < box.height / 4
      const isHidden = (line, point) => shapes.some(shape => precedes(line, shape) && alpha(shape) > 0.75 && fills(shape, point))
      if (lines.some(([line, points]) => points.some(point => isInside(point) && !isHidden(line, point)))) {
        report("is crossed by a line")
      }

      const holder = text.closest(".node")?.querySelector(".label-container") ?? text.closest("g")?.querySelector(":scope > .note")
      const spill = frame => Math.max(frame.left - box.left, box.right - frame.right, frame.top - box.top, box.bottom - frame.bottom)
      if (holder && spill(holder.getBoundingClientRect()) > 1) report("leaves its box")
    }
  }
  return faults
}
