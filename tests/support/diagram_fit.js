// For each drawing, the lines of text that leave their shape or the picture, or overprint other text.
// It knows no class of ours, so it measures the drawings of mermaid.js too.
() => [...document.querySelectorAll(".gb-drawing > svg")].map(svg => {
  const isShown = node => node === svg || getComputedStyle(node).display !== "none" && isShown(node.parentElement)
  const isPainted = node => !node.closest("defs, marker, symbol, clipPath, style, title, desc") && getComputedStyle(node).visibility === "visible" && isShown(node)
  const lines = []
  const walker = document.createTreeWalker(svg, NodeFilter.SHOW_TEXT)
  while (walker.nextNode()) {
    const node = walker.currentNode, owner = node.parentElement.closest("text, foreignObject")
    // In SVG, a line is the nearest element with a position, and may have a `tspan` for each word.
    const parent = node.parentElement.closest("text, tspan[x], tspan[y], tspan[dy]") ?? node.parentElement
    if (!node.data.trim() || !owner || !isPainted(parent) || parent instanceof SVGElement && lines.at(-1)?.parent === parent) continue
    const matrix = owner.getScreenCTM(), size = parseFloat(getComputedStyle(parent).fontSize)
    const range = document.createRange()
    range.selectNodeContents(node)
    const boxes = parent instanceof SVGElement ? [parent.getBBox()] : [...range.getClientRects()].map(({ left, top, right, bottom }) => {
      const [start, end] = [new DOMPoint(left, top), new DOMPoint(right, bottom)].map(each => each.matrixTransform(matrix.inverse()))
      return { x: start.x, y: start.y, width: end.x - start.x, height: end.y - start.y }
    })
    for (const { x, y, width, height } of boxes.filter(box => box.width > 1)) {
      const at = (dx, dy) => new DOMPoint(x + width / 2 + dx, y + height / 2 + dy).matrixTransform(matrix)
      // The box of the letters, which is lower than that of the line.
      const corners = inset => [[-1, -1], [1, -1], [1, 1], [-1, 1]].map(([dx, dy]) => at(dx * (width / 2 - inset), dy * (0.36 * size - inset)))
      lines.push({ text: parent.textContent.trim(), parent, owner, centre: at(0, 0), inner: corners(1), outer: corners(0.5) })
    }
  }

  const groupOf = shape => lines.some(line => shape.contains(line.owner)) ? shape : groupOf(shape.parentElement)
  const shapes = lines.length ? [...svg.querySelectorAll("rect, circle, ellipse, polygon, path")]
    .filter(shape => isPainted(shape) && !["none", "rgba(0, 0, 0, 0)"].includes(getComputedStyle(shape).fill))
    .map(shape => ({ shape, group: groupOf(shape), inverse: shape.getScreenCTM().inverse() }))
    .filter(({ group }) => group !== svg) : []
  const holds = ({ shape, inverse }, point) => shape.isPointInFill(point.matrixTransform(inverse))
  const overlap = (one, other) => [one, other].every(corners => [0, 1].every(i => {
    const [first, second] = [one, other].map(each => each.map(({ x, y }) => x * (corners[i + 1].x - corners[i].x) + y * (corners[i + 1].y - corners[i].y)))
    return Math.max(...first) > Math.min(...second) && Math.max(...second) > Math.min(...first)
  }))

  const frame = svg.getBoundingClientRect(), faults = []
  lines.forEach((line, index) => {
    const report = what => faults.push(`"${line.text}" ${what}`)
    // Its shape is the topmost one under its middle, of those that are grouped with it.
    // A line that is outside altogether belongs to the shape of the line before it.
    const own = line.shape = shapes.findLast(each => each.group.contains(line.owner)
      && each.shape.compareDocumentPosition(line.owner) & Node.DOCUMENT_POSITION_FOLLOWING && holds(each, line.centre))
      ?? (lines[index - 1]?.owner === line.owner ? lines[index - 1].shape : undefined)
    if (own && !line.inner.every(corner => holds(own, corner))) report("leaves its shape")
    if (line.inner.some(({ x, y }) => x < frame.left || x > frame.right || y < frame.top || y > frame.bottom)) report("is cut off")
    const isCopy = other => other.text === line.text && Math.hypot(other.centre.x - line.centre.x, other.centre.y - line.centre.y) < 1
    const other = lines.slice(0, index).find(other => other.parent !== line.parent && !isCopy(other) && overlap(line.outer, other.outer))
    if (other) report(`overprints "${other.text}"`)
  })
  return faults
})
