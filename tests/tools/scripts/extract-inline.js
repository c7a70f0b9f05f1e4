// Usage: node extract-inline.js TEMPLATES OUTPUT  Writes each template's inline scripts to a file, on the same lines.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"

const [templates, output] = process.argv.slice(2)
rmSync(output, { recursive: true, force: true })
for (const name of readdirSync(templates, { recursive: true }).filter(each => each.endsWith(".html"))) {
  // Markup and scripts alternate.
  const parts = readFileSync(join(templates, name), "utf8").split(/<script>(.*?)<\/script>/s)
  if (parts.length === 1) continue
  const code = parts.map((part, at) => at % 2 ? part.replace(/\{\{ .*? \}\}/g, '""') : part.replace(/.+/g, ""))
  const file = join(output, `${name}.js`)
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, code.join(""))
}
