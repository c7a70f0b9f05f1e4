// Usage: node netlify.js FILE PATH...  Prints what Netlify's rules do with each path.
import { parseAllRedirects } from "@netlify/redirect-parser"
import redirector from "netlify-redirector"

const [file, ...paths] = process.argv.slice(2)
const { redirects, errors } = await parseAllRedirects({ redirectsFiles: [file], minimal: false })
const rules = redirects.map(({ origin, path, to, status, force, query }) => ({ origin, path, to, status, force, params: query }))
const matcher = await redirector.parseJSON(JSON.stringify(rules), {})
const request = (path, query = "") => ({ scheme: "https", host: "docs.example.org", path, query, headers: {}, cookieValues: {}, getHeader: () => "", getCookie: () => "" })
const answers = paths.map(path => matcher.match(request(...path.split("?")))).map(match => match && [match.status, match.to])
console.log(JSON.stringify({ errors: errors.map(String), answers }))
