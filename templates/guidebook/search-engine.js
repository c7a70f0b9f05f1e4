// Finds pages in the index that compose/search.py writes. Both split text into the same terms.
const UNSPACED = "\\u3040-\\u30ff\\u3400-\\u9fff\\uac00-\\ud7af"
const LETTERS = `(?:(?![${UNSPACED}])[\\p{L}\\p{N}])+`
const PIECE = new RegExp(`[${UNSPACED}]+|${LETTERS}(?:[._/-]${LETTERS})*`, "gu")
const IS_UNSPACED = new RegExp(`^[${UNSPACED}]`)
// By how a page has a term: once, often, in a tag, or in a heading.
const LEVELS = [1, 1.6, 1.8, 3]
const SHOWN = 20, PASSAGE = 180

const folded = text => text.normalize("NFKC").toLowerCase()
const letters = text => folded(text).replace(/[^\p{L}\p{N}+#]/gu, "")

// Returns the query's words, and its names of several words, which count for more where they stand whole.
function parse(query) {
  const words = [], names = []
  for (const piece of folded(query).match(PIECE) ?? []) {
    if (IS_UNSPACED.test(piece)) words.push(...[...piece].map((_, at) => piece.slice(at, at + 2)).slice(0, Math.max(1, piece.length - 1)))
    else words.push(...piece.split(/[._/-]/))
    if (/[._/-]/.test(piece)) names.push(piece)
  }
  return { words: [...new Set(words)].slice(0, 40), names }
}

// Whether one letter is added, missing, wrong, or swapped with its neighbour.
function isTypo(one, other) {
  if (Math.abs(one.length - other.length) > 1) return false
  let at = 0
  while (at < one.length && one[at] === other[at]) at++
  const [a, b] = [one.slice(at), other.slice(at)]
  return a.slice(1) === b.slice(1) || a === b.slice(1) || a.slice(1) === b || (a[0] === b[1] && a[1] === b[0] && a.slice(2) === b.slice(2))
}

const requests = new Map()
function load(url, convert = value => value) {
  if (!requests.has(url)) {
    const request = fetch(url).then(answer => answer.ok ? answer.json() : Promise.reject(answer.status)).then(convert)
    requests.set(url, request)
    request.catch(() => requests.delete(url))
  }
  return requests.get(url)
}

export const indexAt = (root, folder) => load(`${root}${folder}search/index.json`, ({ stamp, pages, terms, postings }) => ({
  terms: terms.split(" "),
  postings: postings.split(" "),
  pages: pages.map(([address, title, trail, line, weight, file], number) => ({
    title, line, weight, number,
    url: root + address,
    chapters: trail.slice(0, -1),
    names: [title, ...trail.slice(-1)].map(letters),
    words: parse(title).words,
    textUrl: `${root}${folder}search/text-${file}.json?${stamp}`,
  })),
}))

// Returns the number that a character stands for: four times the page's, plus the level.
function postingOf(character) {
  const code = character.codePointAt(0)
  return code - 35 - (code < 0xd800 ? 0 : 0x800)
}

// Returns each page's score for the best of these terms. Rare terms count for more.
function scores(index, matches) {
  const found = new Map()
  for (const [term, closeness] of matches) {
    const rarity = Math.log(1 + index.pages.length / index.postings[term].length)
    for (const posting of [...index.postings[term]].map(postingOf)) {
      found.set(posting >> 2, Math.max(found.get(posting >> 2) ?? 0, closeness * rarity * LEVELS[posting & 3]))
    }
  }
  return found
}

const where = (index, test) => index.terms.flatMap((term, number) => test(term) ? [number] : [])

// Returns the terms that a word may mean: itself, its completions and endings, or else its corrections.
function meanings(index, word, isLast, mayCorrect) {
  const isOpen = term => term.startsWith(word) && (isLast || (word.length > 3 && term.length - word.length < 4))
  const isPart = term => word.length === 1 && IS_UNSPACED.test(word) && term.includes(word)
  const matches = where(index, term => term === word || isOpen(term) || isPart(term) || `${term}s` === word)
  if (matches.length || !mayCorrect || word.length < 3 || IS_UNSPACED.test(word)) {
    return { matches: matches.map(term => [term, index.terms[term] === word ? 1 : 0.5]) }
  }
  const near = where(index, term => isTypo(term, word)).sort((a, b) => index.postings[b].length - index.postings[a].length)
  return { matches: near.map(term => [term, 0.7]), corrections: near.map(term => index.terms[term]) }
}

function titleScore(page, query, words) {
  const typed = letters(query)
  const share = words.filter(word => page.words.some(own => own.startsWith(word))).length
  if (page.names.includes(typed)) return folded(page.title) === folded(query.trim()) ? 1100 : 1000
  if (typed.length > 2 && page.names.some(name => isTypo(name, typed))) return 400
  return (page.names.some(name => name.includes(typed)) ? 10 : 0) + 25 * share * share / words.length / Math.max(page.words.length, share, 1)
}

function rank(index, query, without, mayCorrect) {
  const { words, names } = parse(query)
  const meant = words.map((word, at) => meanings(index, word, at === words.length - 1, mayCorrect))
  const byWord = meant.map(({ matches }) => scores(index, matches))
  const byName = names.map(name => scores(index, where(index, term => term.includes(name)).map(term => [term, index.terms[term] === name ? 8 : 4])))
  return index.pages.flatMap(page => {
    const title = words.length ? titleScore(page, query, words) : 0
    const covered = title >= 400 ? 1 : byWord.filter(each => each.has(page.number)).length / words.length
    if (!(covered >= 0.5) || (without && page.line === without)) return []
    const text = [...byWord, ...byName].reduce((sum, each) => sum + (each.get(page.number) ?? 0), 0)
    const spelled = words.map((word, at) => meant[at].corrections?.find(each => page.words.includes(each)) ?? meant[at].corrections?.[0] ?? word)
    const isCorrected = spelled.some((word, at) => word !== words[at])
    const correction = title === 400 && !page.names.some(name => name.startsWith(letters(query))) ? page.title : isCorrected && spelled.join(" ")
    return [{ page, covered, correction, words: [...names, ...spelled], score: (title + text) * page.weight }]
  })
}

// Returns the best results of the first scope that has any. A word as it was typed beats a corrected one.
export async function search(root, scopes, query) {
  const attempt = async (scope, mayCorrect) => {
    const indexes = await Promise.all(scope.indexes.map(([folder]) => indexAt(root, folder)))
    const found = indexes.flatMap((index, at) => rank(index, query, scope.indexes[at][1], mayCorrect))
    return found.sort((a, b) => b.covered - a.covered || b.score - a.score)
  }
  const answer = (found, more) => ({ count: found.length, results: found.slice(0, SHOWN), ...more })
  for (const scope of scopes) {
    const whole = (await attempt(scope, scope === scopes[0])).filter(each => each.covered === 1)
    if (whole.length) return answer(whole, { notice: scope.notice, correction: whole[0].correction })
  }
  return answer(await attempt(scopes[0], true), { isPartial: true })
}

// Returns the section of a result that fits best, with the text around its first match.
export async function passageOf({ page, words, score }) {
  const sections = (await load(page.textUrl))[page.number] ?? []
  const count = text => words.reduce((sum, word) => sum + (text.includes(word) ? word.length : 0), 0)
  const merit = ([, title, text]) => count(folded(title)) + count(folded(`${title} ${text}`))
  const isNamed = score >= 400 * page.weight || count(folded(page.title)) === count(words.join(" "))
  const best = isNamed ? sections.find(([, , text]) => text) : sections.reduce((a, b) => merit(b) > merit(a) ? b : a, sections[0])
  const [anchor, title, text] = best ?? ["", "", ""]
  const first = isNamed ? 0 : words.map(word => text.toLowerCase().indexOf(word)).find(at => at >= 0) ?? 0
  const start = first > 50 ? first - 40 + Math.max(0, text.slice(first - 40, first).indexOf(" ")) : 0
  const shown = `${start ? "…" : ""}${text.slice(start, start + PASSAGE).trim()}${text.length > start + PASSAGE ? "…" : ""}`
  return isNamed ? { anchor: "", title: "", text: shown } : { anchor, title, text: shown }
}
