// Ranks the pages of the index that compose/search.py writes. It folds and splits text as search_words.py does.

// BM25, with its usual constants, summed over a page's title, headings and text.
const K1 = 1.2, B = 0.75
const TITLE_WEIGHT = 1, HEADING_WEIGHT = 0.3, TEXT_WEIGHT = 1
// What a match is worth, beside a word of the query: a longer word that it starts, two neighbours written as
// one word, a name that stands whole, and a single Chinese character.
const COMPLETION_WEIGHT = 0.3, JOINED_WEIGHT = 0.5, NAME_WEIGHT = 2, CHARACTER_WEIGHT = 0.3
// Every page is about what the site is named after.
const SITE_NAME_WEIGHT = 0.2
// What a page gains at most, as a share of its score, if its title says what the query says and nothing else.
const TITLE_FIT_BONUS = 0.5
// Pages that the whole query names come before all others, in this order.
const SAME_TITLE = 5, SIMILAR_TITLE = 4, MISTYPED_TITLE = 3, SAME_NAME = 2, PART_OF_NAME = 1
// A result has one of the query's words in its title, or else at least this share of them.
const LEAST_COVERAGE = 1 / 3
// Shorter words have too many neighbours to be corrected, or to be corrected in their first letter.
const SHORTEST_CORRECTED = 5, SHORTEST_WITH_WRONG_START = 8, SHORTEST_STEM = 3
const MOST_WORDS = 40, MANY_CHAPTERS = 4, REMEMBERED_WORDS = 200
// The index has no longer name.
const LONGEST_TERM = 64
const PASSAGE_LENGTH = 180, PASSAGE_LEAD = 40, USUAL_SECTION_LENGTH = 1000
// In the choice of a section: a word in its heading, and a word that the page's title has anyway.
const IN_SECTION_HEADING = 1.5, ALREADY_IN_TITLE = 0.3
// A posting, as compose/search.py encodes it.
const IN_TITLE = 1, IN_HEADING = 2, COUNT_SHIFT = 2, COUNTS = [0, 1, 2, 3, 5, 8, 14, 30], FIRST_CODE = 48

// Words

const UNSPACED = "\\u0e00-\\u0eff\\u1000-\\u109f\\u1780-\\u17ff\\u3040-\\u30ff\\u3400-\\u9fff\\uac00-\\ud7af"
const LETTER = `(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}]`
const SIGNED = "[A-Za-z](?:\\+\\+|#(?![A-Za-z0-9]))"
const PIECE = new RegExp(`[${UNSPACED}]+|${SIGNED}|(?:${LETTER})+(?:[._/-](?!${SIGNED})(?:${LETTER})+)*`, "gu")
const IS_UNSPACED = new RegExp(`^[${UNSPACED}]`), IS_LETTER = new RegExp(LETTER, "u")
const MAY_HAVE_ACCENT = new RegExp(`[^ -~${UNSPACED}]`, "g")
const JOINT = /[._/-]/, HUMP = /(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/
const PLAIN_LETTERS = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i",
  "\u0671": "\u0627", "\u0649": "\u064a", "\u06cc": "\u064a", "\u06a9": "\u0643", "\u0629": "\u0647" }
const ACCENT = /[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u065f\u0670\u093c\u09bc\u0a3c\u0abc\u0b3c]/g
const INVISIBLE = /[\u034f\u00ad\u061c\u200b-\u200f\u2060\ufeff]/g
// The Arabic article, and the letters for "and", "with" and "for" that are also joined to a word without it.
const ARTICLE = /^[وف]?(?:[بك]?ال|لل)(?:ال)?(?=..)/, PARTICLES = [..."وبل"]

const folded = text => text.normalize("NFKD").toLowerCase().replace(ACCENT, "").replace(INVISIBLE, "").normalize("NFC")
  .replace(/[ßæœøłđı\u0671\u0649\u06cc\u06a9\u0629]/g, letter => PLAIN_LETTERS[letter])
const visible = text => text.replace(INVISIBLE, "").normalize("NFKC")
const letters = text => folded(text).replace(/[^\p{L}\p{M}\p{N}+#]/gu, "")
const pairsOf = word => [...word.slice(1)].map((_, at) => word.slice(at, at + 2))
const sum = numbers => numbers.reduce((total, each) => total + each, 0)
const segmenter = Intl.Segmenter && new Intl.Segmenter("zh", { granularity: "word" })
const segments = run => segmenter ? [...segmenter.segment(run)].map(each => each.segment) : [...run]

function sharedLength(one, other) {
  let at = 0
  while (at < one.length && one[at] === other[at]) at++
  return at
}

// Whether one letter is added, missing, wrong, or swapped with its neighbour.
function isTypo(one, other) {
  if (Math.abs(one.length - other.length) > 1) return false
  const at = sharedLength(one, other), a = one.slice(at), b = other.slice(at)
  return a.slice(1) === b.slice(1) || a === b.slice(1) || a.slice(1) === b || (a[0] === b[1] && a[1] === b[0] && a.slice(2) === b.slice(2))
}

// The index

const requests = new Map()
function load(url, convert = value => value) {
  if (!requests.has(url)) {
    const request = fetch(url).then(answer => answer.ok ? answer.json() : Promise.reject(answer.status)).then(convert)
    requests.set(url, request)
    request.catch(() => requests.delete(url))
  }
  return requests.get(url)
}

export const indexAt = (root, folder) => load(`${root}${folder}search/index.json`, stored => {
  const pages = stored.pages.map(([address, title, trail, series, weight, file, length, isPost, date], number) => ({
    title, trail, series, weight, length, isPost, date, number,
    url: root + address,
    chapters: trail.slice(0, -1),
    names: [title, ...trail.slice(-1)].map(letters),
    titleLength: 0,
    textUrl: `${root}${folder}search/text-${file}.json?${stored.stamp}`,
  }))
  // A term is a stem with its words, a name, or a pair of characters.
  const terms = stored.terms.split(" ").map(each => each.split(",")), termsByWord = new Map(), starts = [0]
  terms.forEach((words, term) => {
    for (const word of words) termsByWord.set(word, termsByWord.get(word)?.concat(term) ?? [term])
    starts.push(starts[term] + stored.counts[term])
  })
  const index = {
    pages, terms, termsByWord, starts, gaps: stored.gaps, levels: stored.levels,
    words: [...termsByWord.keys()],
    lookups: new Map(),
    stopWords: new Set(stored.stopWords.split(" ").flatMap(word => word.split("'"))),
    siteName: folded(stored.siteName).split(/[^\p{L}\p{M}\p{N}]+/u),
    commonEndings: stored.endings,
    usualLength: sum(pages.map(page => page.length)) / pages.length || 1,
    parts: assignParts(pages),
  }
  terms.forEach(([word], term) => {
    if (index.stopWords.has(word) || JOINT.test(word)) return
    for (let at = starts[term], page = 0; at < starts[term + 1]; at++) {
      page += index.gaps[at]
      if ((index.levels.charCodeAt(at) - FIRST_CODE) & IN_TITLE) pages[page].titleLength++
    }
  })
  return { ...index, usualTitleLength: sum(pages.map(page => page.titleLength)) / pages.length || 1 }
})

// Gives each page its part: its project in a portal, or else its top chapter. Returns the parts worth offering.
function assignParts(pages) {
  const sharedTrail = some => some.map(page => page.trail).filter(trail => trail.length)
    .reduce((shared, trail) => shared?.slice(0, sharedLength(shared, trail)) ?? trail, null) ?? []
  const series = new Set(pages.map(page => page.series).filter(Boolean))
  const projects = new Map([...series].map(name => [name, sharedTrail(pages.filter(page => page.series === name)).at(-1) ?? name]))
  const depth = sharedTrail(pages).length, chapters = new Set(pages.map(page => page.chapters[depth]))
  for (const page of pages) page.part = projects.get(page.series) ?? (chapters.has(page.trail[depth]) ? page.trail[depth] : undefined)
  const parts = [...new Set(pages.map(page => page.part).filter(Boolean))]
  return series.size || parts.length >= MANY_CHAPTERS ? parts : []
}

// Returns how each page has any of these terms: its count in the text, and the flags of title and headings.
function postingsOf(index, terms) {
  const found = new Map()
  for (const term of new Set(terms)) {
    for (let at = index.starts[term], page = 0; at < index.starts[term + 1]; at++) {
      page += index.gaps[at]
      const level = index.levels.charCodeAt(at) - FIRST_CODE, before = found.get(page)
      found.set(page, { count: COUNTS[level >> COUNT_SHIFT] + (before?.count ?? 0), flags: level | (before?.flags ?? 0) })
    }
  }
  return found
}

const termsOf = (index, words) => words.flatMap(word => index.termsByWord.get(word) ?? [])

// Returns the match of some words: their pages, and all the words with the same stems.
function matchOf(index, words, weight = 1) {
  const terms = termsOf(index, words)
  return { weight, postings: postingsOf(index, terms), forms: terms.flatMap(term => index.terms[term]) }
}

// Returns the match of a word of an unspaced script. A page needs all of its pairs.
function unspacedMatch(index, word, weight = 1) {
  if (word.length === 1) return { ...matchOf(index, index.words.filter(pair => pair.includes(word)), CHARACTER_WEIGHT), forms: [word] }
  const [postings, ...others] = pairsOf(word).map(pair => matchOf(index, [pair]).postings)
  for (const [page, own] of postings) {
    const all = [own, ...others.map(each => each.get(page))]
    if (all.includes(undefined)) postings.delete(page)
    else postings.set(page, all.reduce((a, b) => ({ count: Math.min(a.count, b.count), flags: a.flags & b.flags })))
  }
  return { weight, postings, forms: [word] }
}

// The query

// Returns the result of a look-up, which is made only once: a key changes the last word, and the others stay.
function remembered({ lookups }, key, lookUp) {
  if (lookups.size > REMEMBERED_WORDS) lookups.clear()
  if (!lookups.has(key)) lookups.set(key, lookUp())
  return lookups.get(key)
}

// Returns the site's words that differ from a word only in their ending. The endings are those that the
// build's stemmer has taken off other words, so they are right for the site's language.
function otherForms(index, word) {
  index.endings ??= new Set([...index.commonEndings, ...index.terms.flatMap(words => words.length < 2 ? [] : words.flatMap(one =>
    words.map(other => one.slice(sharedLength(one, other)))))])
  let longest = SHORTEST_STEM, found = []
  for (const other of index.words) {
    const length = sharedLength(word, other)
    if (length < longest || index.stopWords.has(other) || length < word.length / 2 || !index.endings.has(word.slice(length)) || !index.endings.has(other.slice(length))) continue
    found = length > longest ? [other] : [...found, other]
    longest = length
  }
  return found
}

function correctionOf(index, word) {
  if (word.length < SHORTEST_CORRECTED || /^\P{L}*$/u.test(word)) return undefined
  // Another digit makes another name, as in `v1beta1` and `v1beta2`.
  const differsInLetters = other => other.replace(/\d/g, "") !== word.replace(/\d/g, "")
  const near = index.words.filter(other => (other[0] === word[0] || word.length >= SHORTEST_WITH_WRONG_START) && isTypo(other, word) && differsInLetters(other))
  const pageCount = other => postingsOf(index, termsOf(index, [other])).size
  return near.sort((a, b) => pageCount(b) - pageCount(a))[0]
}

// Returns the site's words that are this one, in Arabic also with another article or particle.
function spellingsOf(index, word) {
  if (!/^\p{Script=Arabic}/u.test(word)) return index.termsByWord.has(word) ? [word] : []
  const known = bare => [bare, ...bare.length < SHORTEST_STEM ? [] : PARTICLES.map(each => each + bare)].filter(each => index.termsByWord.has(each))
  const found = known(word.replace(ARTICLE, ""))
  return !found.length && PARTICLES.includes(word[0]) && word.length > SHORTEST_STEM ? known(word.slice(1)) : found
}

// Returns what a word may mean. Each meaning has its matches, of which a page counts the best.
function meaningsOf(index, written, isUnfinished) {
  const word = folded(written), spellings = spellingsOf(index, word)
  const longer = isUnfinished ? index.words.filter(other => other.startsWith(word) && !JOINT.test(other)) : []
  if (spellings.length) return [{ word, matches: [matchOf(index, spellings), matchOf(index, longer, COMPLETION_WEIGHT)] }]
  if (longer.length) return [{ word, matches: [matchOf(index, longer)] }]
  // The site may write the word with a dot, a hyphen or a slash, as in `Node.js` for "nodejs".
  const joined = index.words.filter(other => other[0] === word[0] && other.split(JOINT).join("") === word)
  if (joined.length) return [{ word, matches: [matchOf(index, joined)] }]
  const forms = otherForms(index, word.replace(ARTICLE, "")), correction = correctionOf(index, word)
  if (correction && !forms.includes(correction)) return [{ word, written, correction, isGuess: true, matches: [matchOf(index, [correction])] }]
  if (!forms.length && HUMP.test(written)) {
    const parts = written.split(HUMP).flatMap(part => meaningsOf(index, part, false)).map(each => ({ ...each, isGuess: true }))
    const isLacking = word.length <= LONGEST_TERM && !index.words.some(other => other.includes(word))
    return [...parts, { word, isExtra: true, lackingName: isLacking && written, matches: [] }]
  }
  return [{ word, written, isGuess: sharedLength(word, forms[0] ?? "") < SHORTEST_CORRECTED, matches: [matchOf(index, forms)] }]
}

// Returns the meaning of a name such as `spec.replicas`: itself, or else the end or a piece of a longer one.
function nameMeaning(index, written) {
  const name = folded(written), longer = index.words.filter(other => other.includes(name))
  const whole = longer.filter(other => other === name || other.endsWith(`.${name}`) || other.endsWith(`/${name}`))
  const matches = [matchOf(index, whole, NAME_WEIGHT), matchOf(index, longer)].map(each => ({ ...each, forms: [name] }))
  // Hyphens alone also join plain words, which a page may write apart.
  const isLacking = !longer.length && /[._/]/.test(name) && name.length <= LONGEST_TERM
  return { word: name, isExtra: true, isName: true, lackingName: isLacking && written, matches }
}

// The browser's dictionary lacks many technical words, and gives their characters one by one. Where the site has
// no pair of them, they are joined into one word that it lacks, so that they do not match inside other words.
function withUnknownWords(index, words) {
  const isPair = at => words[at]?.length === 1 && words[at + 1]?.length === 1 && index.termsByWord.has(words[at] + words[at + 1])
  const isLoose = at => words[at]?.length === 1 && !isPair(at - 1) && !isPair(at)
  const joined = []
  words.forEach((word, at) => joined.push(isLoose(at - 1) && isLoose(at) ? joined.pop() + word : word))
  return joined
}

// Returns the meanings of a run of unspaced characters, which the browser divides into words.
function unspacedMeanings(index, run, isWanted) {
  const words = withUnknownWords(index, segments(run).map(word => isWanted(word) ? word : ""))
  const match = (word, weight = 1) => remembered(index, `unspaced ${word} ${weight}`, () => unspacedMatch(index, word, weight))
  return words.flatMap((word, at) => {
    if (!word) return []
    const next = words[at + 1], own = { word, isExtra: word.length === 1 && Boolean(next || words[at - 1]), matches: [match(word)] }
    if (!next) return [own]
    const isWord = word.length === 1 && next.length === 1, pair = word.at(-1) + next[0]
    const joined = match(pair, isWord ? 1 : JOINED_WEIGHT)
    return [own, { word: pair, isExtra: !isWord || !joined.postings.size, matches: [joined] }]
  })
}

// Returns the meanings of a query's words. Those with `isExtra` add to a score, and are never missed.
function parse(index, query, keepsStopWords = false) {
  const pieces = (visible(query).match(PIECE) ?? []).filter(folded).slice(0, MOST_WORDS)
  const isWanted = word => keepsStopWords || !index.stopWords.has(folded(word))
  const meanings = pieces.flatMap((piece, at) => {
    if (IS_UNSPACED.test(piece)) return unspacedMeanings(index, piece.slice(0, MOST_WORDS), isWanted)
    const words = piece.split(JOINT), isLast = at === pieces.length - 1 && !/[\s?]$/.test(query)
    const own = words.flatMap((word, place) => {
      // One letter after a sign, as in "don't" or "I/O", is no start of another word.
      const isUnfinished = isLast && place === words.length - 1 && !/\p{L}['’/-]\p{L}$/u.test(query)
      return isWanted(word) ? remembered(index, `word ${word} ${isUnfinished}`, () => meaningsOf(index, word, isUnfinished)) : []
    })
    const joined = folded(words.length > 1 ? words.join("") : piece + (pieces[at + 1] ?? " "))
    if (own.length && index.termsByWord.has(joined)) own.push({ word: joined, isExtra: true, matches: [matchOf(index, [joined], JOINED_WEIGHT)] })
    if (words.length < 2) return own
    const named = name => remembered(index, `name ${name}`, () => nameMeaning(index, name))
    const corrected = piece.replace(/[^._/-]+/g, word => own.find(each => each.written === word)?.correction ?? word)
    return [[named(piece), named(corrected)].find(isFound) ?? named(piece), ...own]
  })
  if (!meanings.length && !keepsStopWords) return parse(index, query, true)
  const different = [...new Map(meanings.map(each => [each.word, each])).values()]
  if (different.every(each => index.siteName.includes(each.word))) return different
  return different.map(each => index.siteName.includes(each.word) ? { ...each, isSiteName: true, isExtra: true } : each)
}

// Ranking

const rarity = (index, pageCount) => Math.log(1 + (index.pages.length - pageCount + 0.5) / (pageCount + 0.5))
const saturated = (count, relativeLength) => count * (K1 + 1) / (count + K1 * (1 - B + B * relativeLength))
const isFound = meaning => meaning.matches.some(match => match.postings.size)

// Returns each page's BM25 score for a match, by the page's number.
function scoresOf(index, { postings, weight }) {
  const scores = new Float64Array(index.pages.length), all = [...postings.values()], inText = rarity(index, all.length)
  const [inTitle, inHeading] = [IN_TITLE, IN_HEADING].map(flag => rarity(index, all.filter(each => each.flags & flag).length))
  postings.forEach(({ count, flags }, number) => {
    const page = index.pages[number]
    const title = flags & IN_TITLE ? inTitle * saturated(1, page.titleLength / index.usualTitleLength) : 0
    const heading = flags & IN_HEADING ? inHeading * saturated(1, page.length / index.usualLength) : 0
    // The title is part of the page's text too.
    const text = inText * saturated(count || flags & IN_TITLE, page.length / index.usualLength)
    scores[number] = weight * (TITLE_WEIGHT * title + HEADING_WEIGHT * heading + TEXT_WEIGHT * text)
  })
  return scores
}

// Returns a page's score for a meaning: that of its best match. A remembered match keeps its scores.
function scoreOf(index, page, { matches, isSiteName }) {
  let best = 0
  for (const match of matches) best = Math.max(best, (match.scores ??= scoresOf(index, match))[page.number])
  return best * (isSiteName ? SITE_NAME_WEIGHT : 1)
}

// Returns an index's results, and the meanings of the query. A word that one of the `others` has is not corrected.
function rank(index, query, others) {
  const meanings = parse(index, query).map(each => each.correction && others.some(other => other.termsByWord.has(each.word))
    ? { word: each.word, written: each.written, matches: [matchOf(index, [])] }
    : each)
  const words = meanings.filter(each => !each.isExtra), known = words.filter(isFound)
  const doubtful = words.filter(each => each.isGuess || !isFound(each))
  // Guesses alone are no answer, if another word is missing altogether.
  const isHopeless = doubtful.length === words.length && known.length < words.length
  const typed = letters(query), name = /\s/.test(query.trim()) ? undefined : meanings.find(each => each.isName)
  // In a title of several words, a slip can give a word that the site has.
  const mayBeMistyped = typed.length > 3 && (doubtful.length > 0 || /\S\s+\S/.test(query) || !index.termsByWord.has(typed))
  const tierOf = page => {
    if (typed && page.names.includes(typed)) return folded(page.title) === folded(query.trim()) ? SAME_TITLE : SIMILAR_TITLE
    if (mayBeMistyped && page.names.some(own => isTypo(own, typed) && !/\d/.test(typed[sharedLength(own, typed)] ?? ""))) return MISTYPED_TITLE
    return [SAME_NAME, PART_OF_NAME].find((_, at) => name?.matches[at].postings.has(page.number)) ?? 0
  }
  const results = index.pages.flatMap(page => {
    const tier = tierOf(page), plainScore = sum(meanings.map(meaning => scoreOf(index, page, meaning)))
    if (!tier && (isHopeless || !plainScore)) return []
    const inTitle = words.filter(word => word.matches[0].postings.get(page.number)?.flags & IN_TITLE).length
    const titleFit = inTitle && inTitle / Math.max(inTitle, page.titleLength) * inTitle / words.length
    const score = plainScore * (1 + TITLE_FIT_BONUS * titleFit) * page.weight
    const covered = words.filter(word => word.matches.some(match => match.postings.has(page.number))).length
    if (!tier && !inTitle && covered < known.length * LEAST_COVERAGE) return []
    return [{ page, index, meanings, tier, score, isWhole: tier > 0 || covered === words.length }]
  })
  return { results, meanings }
}

// Returns a corrected word as the first result that has it spells it. The index has only its folded form.
async function siteSpelling(results, meaning) {
  const { page } = results.find(each => each.meanings.includes(meaning) && meaning.matches[0].postings.has(each.page.number)) ?? results[0]
  const sections = await load(page.textUrl).then(texts => texts[page.number] ?? [], () => [])
  const text = [...sections.flatMap(([, title, own]) => [own, title]), page.title, ...page.trail].join(" ")
  const spellings = placesOf(text, meaning.matches[0].forms).map(([start, end]) => visible(text.slice(start, end)))
  const same = spellings.filter(each => folded(each) === meaning.correction)
  return same.find(each => each === each.toLowerCase()) ?? same[0] ?? spellings[0] ?? meaning.correction
}

// Returns what the reader is told about the best result: a correction, or the words that no searched index has.
async function remarksOn({ results, ranked }, query) {
  if (!results.length) return {}
  const { page, meanings, tier } = results[0], all = ranked.flatMap(each => each.meanings)
  const isNowhere = ({ word }) => !all.some(each => each.word === word && isFound(each))
  const words = meanings.filter(each => !each.isExtra), lacking = words.filter(isNowhere)
  const corrected = words.filter(each => each.correction)
  if (tier === MISTYPED_TITLE && (lacking.length || corrected.length)) return { correction: page.title }
  if (tier > SAME_NAME || (tier && !corrected.length)) return {}
  const spellings = new Map(await Promise.all(corrected.map(async each => [each.word, await siteSpelling(results, each)])))
  const respelled = word => spellings.get(folded(word)) ?? word.split(HUMP).map(part => spellings.get(folded(part)) ?? part).join("")
  const correction = corrected.length ? visible(query).replace(new RegExp(`(?:${LETTER})+`, "gu"), respelled) : ""
  const names = meanings.filter(name => name.lackingName && all.every(each => each.word !== name.word || each.lackingName))
  const told = [...names, ...lacking].filter(each => !names.some(name => name !== each && name.word.includes(each.word)))
  return { correction, lacking: told.map(each => each.lackingName || each.written || each.word).join(" ") }
}

async function searchScope(root, { indexes, notice }, query) {
  const loaded = await Promise.all(indexes.map(([folder]) => indexAt(root, folder)))
  const ranked = loaded.map((index, at) => {
    const { results, meanings } = rank(index, query, loaded.filter(other => other !== index)), without = indexes[at][1]
    return { meanings, results: results.filter(each => !without || each.page.series !== without) }
  })
  return { ranked, notice, results: ranked.flatMap(each => each.results).sort((a, b) => b.tier - a.tier || b.score - a.score) }
}

// Returns the best result among some of a scope's pages, and the share of the words that those lack as they were typed.
function answerAmong({ ranked, results }, counts) {
  const doubts = ranked.map(({ meanings, results }) => {
    const pages = results.map(each => each.page).filter(counts), words = meanings.filter(each => !each.isExtra)
    const doubtful = words.filter(each => each.isGuess || !each.matches.some(match => pages.some(page => match.postings.has(page.number))))
    return pages.length ? doubtful.length / (words.length || 1) : 1
  })
  const best = results.find(each => counts(each.page)), doubt = Math.min(1, ...doubts)
  return { best, doubt, isPoor: doubt >= 0.5 && !best?.tier }
}

// Searches the reader's own scope. Another takes its place only if that has every word as it was typed,
// and the reader's own lacks half of them. Only the pages of the chosen part count for that.
export async function search(root, scopes, query, isInPart = _page => true) {
  const told = async found => ({ results: found.results, notice: found.notice, ...await remarksOn(found, query) })
  const own = await searchScope(root, scopes[0], query)
  // In a portal, another project's pages do not make up for what the old version of this one lacks.
  const source = scopes[0].indexes.find(([, without]) => without)?.[1]
  const isOfSource = page => page.series === source && isInPart(page)
  if (source && answerAmong(own, isOfSource).isPoor) {
    const other = await searchScope(root, scopes[1], query)
    other.results.sort((a, b) => b.tier - a.tier || Number(isOfSource(b.page)) - Number(isOfSource(a.page)))
    if (!answerAmong(other, isOfSource).doubt) return told(other)
  }
  const { best, isPoor } = answerAmong(own, isInPart)
  for (const scope of isPoor ? scopes.slice(1) : []) {
    const other = await searchScope(root, scope, query), answer = answerAmong(other, isInPart)
    if (!answer.doubt || (!best && answer.best)) return told(other)
  }
  return told(own)
}

// Passages

// Returns where a text has these words: whole, or as parts of a name. Each place is [start, end, word].
export function placesOf(text, words) {
  // Folding can change a text's length, so each place is moved back by what was added before it.
  const shifts = []
  const plain = text.replace(MAY_HAVE_ACCENT, (letter, at) => {
    const bare = folded(letter)
    if (bare.length !== 1) shifts.push([at, bare.length - 1])
    return bare
  }).toLowerCase()
  const original = place => shifts.reduce((at, [from, added]) => from < at || (from === at && added < 0) ? at - added : at, place)
  const isEdge = at => !IS_LETTER.test(text[at - 1] ?? " ") || !IS_LETTER.test(text[at] ?? " ")
    || /^v\d/i.test(text.slice(at - 1, at + 1)) && !IS_LETTER.test(text[at - 2] ?? " ")
    || /^(?:[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2})/.test(text.slice(at - 1, at + 3))
  const places = []
  for (const word of words.filter(Boolean)) {
    for (let at = plain.indexOf(word); at >= 0; at = plain.indexOf(word, at + word.length)) {
      const start = original(at), end = original(at + word.length)
      if (isEdge(start) && isEdge(end)) places.push([start, end, word])
    }
  }
  return places.sort((a, b) => a[0] - b[0] || b[1] - a[1])
}

// Whether a name stands at this place as itself, and not as the end or the start of another value's name.
// A flag's dashes join it to nothing.
export const isWholeName = (text, [start, end]) => !/\w-*$/.test(text.slice(Math.max(0, start - 3), start)) && !/^(?:\w|-\w)/.test(text.slice(end, end + 2))

// Returns the words to mark for a meaning. A word's completions are left out where the page has the word.
const formsIn = (page, meaning) => meaning.matches.find(match => match.postings.has(page.number))?.forms ?? []

export const wordsOf = ({ page, meanings }) => [...new Set(meanings.flatMap(meaning => formsIn(page, meaning)))]

// Returns the section of a result that fits best, the text around its best match, and the words to highlight.
export async function passageOf({ page, index, meanings, tier }) {
  const sections = (await load(page.textUrl))[page.number] ?? []
  page.plain ??= folded([page.title, ...sections.flatMap(([, title, text]) => [title, text])].join(" "))
  const present = meanings.flatMap(meaning => {
    const match = meaning.matches.find(each => each.postings.has(page.number))
    if (!match) return []
    const isInTitle = match.postings.get(page.number).flags & IN_TITLE
    const worth = match.weight * rarity(index, match.postings.size) * (isInTitle ? ALREADY_IN_TITLE : 1)
    const forms = [...new Set(match.forms)].filter(form => page.plain.includes(form)), isWhole = meaning.isName && match === meaning.matches[0]
    const places = text => placesOf(text, forms).filter(place => !isWhole || isWholeName(text, place))
    return [{ ...meaning, isInTitle, worth, forms, places }]
  }).sort((a, b) => b.worth - a.worth)
  // Where a name stands whole, its parts are beside the point.
  const names = present.filter(each => each.isName)
  const wanted = present.filter(each => each.isName || !names.some(name => name.word.split(JOINT).includes(each.word)))
  const merit = ([, title, text]) => sum(wanted.map(({ worth, places }) =>
    worth * ((places(title).length ? IN_SECTION_HEADING : 0) + saturated(places(`${title} ${text}`).length, Math.max(1, text.length / USUAL_SECTION_LENGTH)))))
  const isNamed = tier >= MISTYPED_TITLE || wanted.every(each => (each.isExtra && !each.isName) || each.isInTitle)
  const merits = isNamed ? sections.map(([, , text]) => text ? 1 : 0) : sections.map(merit)
  const best = merits.indexOf(Math.max(...merits)), [anchor, title] = sections[best] ?? ["", ""]
  // A heading may be followed at once by a lower one.
  const text = sections.slice(best).find(([, , own]) => own)?.[2] ?? ""
  const first = isNamed ? 0 : wanted.map(each => each.places(text)[0]?.[0]).find(at => at !== undefined) ?? 0
  const start = first > PASSAGE_LEAD ? first - PASSAGE_LEAD + Math.max(0, text.slice(first - PASSAGE_LEAD, first).indexOf(" ")) : 0
  return {
    isNamed,
    anchor: isNamed ? "" : anchor,
    title: isNamed ? "" : title,
    text: `${start ? "…" : ""}${text.slice(start, start + PASSAGE_LENGTH).trim()}${text.length > start + PASSAGE_LENGTH ? "…" : ""}`,
    // A lone character would be marked all over the page.
    words: wanted.flatMap(each => each.forms).filter(word => word.length > 1 || wanted.length === 1).slice(0, MOST_WORDS),
  }
}
