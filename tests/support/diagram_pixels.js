// Every line and arrowhead whose pixels have less than 3:1 against those that are there without it, and every two
// neighbouring slices of a pie that look alike.
async scheme => {
  document.body.dataset.mdColorScheme = scheme
  const LINES = ".flowchart-link, .transition, .relation, .relationshipLine, .messageLine0, .messageLine1, path.edge, " +
    "[marker-end], [marker-start]"
  // In CIELAB, where 2 is just noticeable.
  const LEAST_DIFFERENCE = 12
  const linear = rgb => rgb.map(c => c / 255).map(c => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4)
  const mixed = (rgb, shares) => linear(rgb).reduce((sum, c, i) => sum + c * shares[i], 0)
  const luminance = rgb => mixed(rgb, [0.2126, 0.7152, 0.0722]) + 0.05
  const contrast = (...both) => Math.max(...both.map(luminance)) / Math.min(...both.map(luminance))
  const lab = rgb => {
    const [x, y, z] = [[0.434, 0.376, 0.19], [0.2126, 0.7152, 0.0722], [0.018, 0.109, 0.873]].map(each => Math.cbrt(mixed(rgb, each)))
    return [116 * y, 500 * (x - y), 200 * (y - z)]
  }

  const faults = []
  for (const svg of document.querySelectorAll(".gb-drawing > svg")) {
    const isDrawn = line => line.getTotalLength?.() > 0 && !line.closest("defs, marker") && parseFloat(getComputedStyle(line).strokeWidth)
    const lines = [...svg.querySelectorAll(LINES)].filter(isDrawn), slices = [...svg.querySelectorAll(".pieCircle")]
    if (!lines.length && slices.length < 2) continue
    // At three times its size, even a thin line covers whole pixels.
    const view = svg.viewBox.baseVal, zoom = Math.min(3, 8000 / Math.max(view.width, view.height))
    const ground = [svg, document.body].map(each => getComputedStyle(each).backgroundColor).find(each => !each.startsWith("rgba")) ?? "#fff"

    // Paints a copy whose lines have this further style, and returns a function that reads the pixels around a point.
    const painted = async style => {
      const copy = svg.cloneNode(true), image = new Image(), canvas = new OffscreenCanvas(view.width * zoom, view.height * zoom)
      copy.style.colorScheme = getComputedStyle(svg).colorScheme
      for (const line of copy.querySelectorAll(LINES)) line.style.cssText += style
      image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}`
      await image.decode()
      const context = canvas.getContext("2d", { willReadFrequently: true })
      context.fillStyle = ground
      context.fillRect(0, 0, canvas.width, canvas.height)
      context.drawImage(image, 0, 0, canvas.width, canvas.height)
      return ({ x, y }, reach) => {
        const side = 2 * Math.ceil(reach * zoom) + 1
        const { data } = context.getImageData((x - view.x) * zoom - side / 2, (y - view.y) * zoom - side / 2, side, side)
        return Array.from({ length: side * side }, (_, i) => [data[4 * i], data[4 * i + 1], data[4 * i + 2]])
      }
    }
    const [whole, headless, bare] = await Promise.all(["", "marker:none", "display:none"].map(painted))
    const placed = (shape, point) => DOMPoint.fromPoint(point).matrixTransform(svg.getScreenCTM().inverse().multiply(shape.getScreenCTM()))
    const at = (line, share) => placed(line, line.getPointAtLength(line.getTotalLength() * share))
    // Returns the best contrast among the pixels near a point that only `shown` paints, or 1 if there are none.
    const strongest = (shown, without, point, reach) => {
      const [others, under] = [without, bare].map(each => each(point, reach))
      const differ = (one, other) => one.some((c, channel) => c !== other[channel])
      return shown(point, reach).reduce((best, pixel, i) =>
        differ(pixel, others[i]) && !differ(others[i], under[i]) ? Math.max(best, contrast(pixel, under[i])) : best, 1)
    }

    for (const line of lines) {
      // Stretches in the gap of a dash, or under a label, do not count. Three quarters of the rest must stand out.
      const seen = Array.from({ length: 19 }, (_, i) => strongest(headless, bare, at(line, (i + 1) / 20), 3)).filter(each => each > 1)
      const weak = seen.sort((a, b) => a - b)[Math.floor(seen.length / 4)] ?? 1
      if (weak < 3) faults.push(`${scheme}: a line has contrast ${weak.toFixed(1)}`)
      const { markerStart, markerEnd } = getComputedStyle(line)
      for (const [share, marker] of [markerStart, markerEnd].entries()) {
        const isThere = marker !== "none" && svg.querySelector(marker.match(/#[^")]+/)[0])?.children.length
        const head = isThere ? strongest(whole, headless, at(line, share), 12) : Infinity
        if (head < 3) faults.push(`${scheme}: an arrowhead has contrast ${head.toFixed(1)}`)
      }
    }

    // A slice's outline is its arc and then two radii. Its colour is read just inside the middle of the arc.
    const colours = slices.flatMap(slice => {
      const { x, y } = slice.getPointAtLength(0), arc = slice.getTotalLength() - 2 * Math.hypot(x, y)
      const middle = slice.getPointAtLength(arc / 2)
      return arc < 8 ? [] : [lab(whole(placed(slice, { x: middle.x * 0.93, y: middle.y * 0.93 }), 0)[0])]
    })
    for (const [number, colour] of colours.length > 1 ? colours.entries() : []) {
      const difference = Math.hypot(...colour.map((each, i) => each - colours.at(number - 1)[i]))
      if (difference < LEAST_DIFFERENCE) faults.push(`${scheme}: two slices look alike, at a difference of ${difference.toFixed(0)}`)
    }
  }
  return faults
}
