"""`unknown-name`: the names in guides, against the code of their version."""

import pytest

from guidebook.checks.names import loading
from guidebook.checks.names.mentions import mentions_in
from guidebook.checks.names.scanning import names_in_file
from guidebook.sources import folder
from guidebook.sources.clone import Clone
from tests.support.repos import git, write
from tests.support.sites import guidebook, leaks

GO = """
package pump

import "pond.example/wire/codec"
import "example"

// "pump.commented" is gone.
const (
    Prefix = "pond.example"
    Zone = Prefix + "/zone"
    Rate = "pump.litresPerHour"
    Mode = "pump.mode"
    Sizes = "pump.sizes."
    Level = "POND_LOG_LEVEL"
)

func main() {
    flag.Bool("night-pause", false, "see http://pond.example")
    flag.Int("depth", 1, "")
    label(fmt.Sprintf("%s/depth", Prefix), fmt.Sprintf("pond.example/%s-count", bird))
    gauge(Opts{Namespace: "pond", Name: "water_level_metres"}, Opts{Name: "ducks_fed_total"})
}
"""
PAGE = """
# A
```yaml
pump.litersPerHour: 4
pump.mode: pump.anything
pump.commented: 1
pump.tested: 1
pump.sizes.large: 1
pond.example/zone: north
pond.example/depth: 1
pond.example/duck-count: 1
pond.example/shade: 1
pond.example/my-label: 1
app.kubernetes.io/name: heron
POND_LOG_LEVLE: 1
```
```console
$ pond --depth 2 --night-pause \\
    --colour red
pond.example/printed: 1
$ curl --silent https://pond.example/guide
$ export POND_HOME=/pond; cd $POND_HOME
```
| `pond_water_level_metres` | pond_duck_fed_total | `pump.yaml` |

<!-- guidebook-ignore unknown-name -->
```yaml
pump.exempt: 1
```
<!-- guidebook-ignore -->
Set `pond.example/exempt`.

`pond.example/old` was removed. <!-- `pond.example/hidden` -->
```yaml
args: ["--nightpause"]
secretKeyRef: {key: POND_TOKEN}
nodeLabel: pond.example/shelf
```
`POND_TOKEN` and `pond.example/shelf` are the reader's choice. See `pond.example/blog`.
"""
RELEASES = {"ref": "main", "release_ref": "release-{major}.{minor}", "code": ["pkg/**/*.go"]}


def names(site):
    return [each.replace(" unknown-name:", "") for each in site.lines(code="unknown-name")]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_only_the_projects_own_missing_names_are_reported(site, newline):
    files = {
        "go.mod": "module example.org/birds/pond\n",
        "pkg/pump.go": GO.replace("pond.example/wire", "example.org/birds/pond"),
        "pkg/pump_test.go": 'const T = "pump.tested"',
        "a.md": PAGE.lstrip(),
    }
    site.make({k: v.replace("\n", newline).encode() for k, v in files.items()}, source={"code": ["pkg"]})
    assert names(site) == [
        'a.md:3 "pump.litersPerHour" is not in the code; did you mean "pump.litresPerHour"?',
        'a.md:5 "pump.commented" is not in the code',
        'a.md:6 "pump.tested" is not in the code',
        'a.md:11 "pond.example/shade" is not in the code',
        'a.md:14 "POND_LOG_LEVLE" is not in the code; did you mean "POND_LOG_LEVEL"?',
        'a.md:18 "--colour" is not in the code',
        'a.md:23 "pond_duck_fed_total" is not in the code; did you mean "pond_ducks_fed_total"?',
    ]


@pytest.mark.parametrize("module", ["pond.example", "github.com/birds/pond"])
def test_a_dependencys_family_is_checked_only_with_its_code(site, module):
    page = "# A\n`pond.example/wire`, `pond.example/shade`"
    wire = {"wire/codec/c.go": 'package codec\nconst W = "pond.example/wire"'}
    code = GO.replace("pond.example/wire", f"{module}/wire")
    site.make({"pkg/pump.go": code, "a.md": page}, files=wire, source={"code": ["pkg"]})
    assert names(site) == []
    site.configure(sources={"up": {"repo": "up", "code": ["pkg"]}, "wire": {"repo": "wire", "code": ["**"]}})
    assert names(site) == ['a.md:2 "pond.example/shade" is not in the code']


@pytest.mark.parametrize(
    ("file", "code"),
    [
        ("p.py", '"""pump.gone"""\nP = "pump"\nM = f"{P}.mode"  # "pump.gone"\nR = \'pump.rate\''),
        ("p.ts", "const P = 'pump';\nconst M = `${P}.mode`; /* 'pump.gone' */\nget('pump.rate')"),
        ("p.rs", 'f::<\'a>("pump.mode", "pump.rate");\n#[cfg(test)]\nmod tests {\n "pump.gone"\n}'),
    ],
)
def test_other_languages(site, file, code):
    page = "# A\n```toml\npump.mode = 1\npump.rate = 1\npump.gone = 1\n```"
    site.make({file: code, "a.md": page}, source={"code": [file]})
    assert names(site) == ['a.md:5 "pump.gone" is not in the code']


def test_a_name_that_is_read_by_its_start_exists(site):
    code = """package pump
const Default = "pond.example/"
var (
\tPrefix = Default
\tZone   = Prefix + "zone"
\tDucks  = Prefix + "duck-"
\tEels   = Prefix + "eel-%s"
)
func read(key string) {
    strings.HasPrefix(key, Prefix + "swan")
    strings.HasPrefix(key, Prefix)
    cut(key, chosen() + "frog-")
}
"""
    page = "# A\n" + " ".join(
        f"`pond.example/{each}`" for each in ("duck-age", "swans", "frog-age", "eel-a", "zone-2", "zone-a")
    )
    site.make({"pkg/a.go": code, "go.mod": "module example.org/pond", "a.md": page}, source={"code": ["pkg"]})
    assert [each.split('"')[1] for each in names(site)] == ["pond.example/zone-a"]


def test_others_names_and_the_readers_own_pass(site):
    code = (
        GO.replace("import", "//")
        + 'var other = []string{"HERON_A", "HERON_B", "HERON_C", "pond_eels_total"}'
    )
    page = """# A
`HERON_A`, `HERON_NEST` and `pond.example/zone`, which replaces `pond.example/area`.
```yaml
nodeSelector:
  pond.example/fast-disk: "true"
  pond.example/depths: "1"
labels:
  pond.example/shade: "1"
```
```go
const key = "pond.example/plugin"
```
Set `pond.example/plugin`, `pump.Mode`, `pond_session_e88abcdb`, `pond.example/test-all` and `POND_WORKER_COUNT`.
```sh
kubectl get --depth 1 --night-pause --watch
```
"""
    files = {"pkg/a.go": code, "pkg/b.sh": "kubectl get", "go.mod": "module example.org/pond", "a.md": page}
    skipped = dict.fromkeys(["designs/b.md", "contributing/c.md"], "# B\n`pond.example/planned`")
    site.make(files | skipped, source={"code": ["pkg"]})
    assert [each.split('"')[1] for each in names(site)] == ["pond.example/depths", "pond.example/shade"]


def test_a_passing_mention_makes_no_name_the_projects(site, repo):
    page = "# A\n`REPO_BASE`, `config.pond.pump`, `heron.example/nest`, `heron.example/egg`, `--late`"
    repo.commit({"a.md": page, "pkg/a.go": 'const A = "heron.example/wing"'})
    repo.git("branch", "release-1.0")
    script = "make REPO_BASE=a REPO_NAME=b REPO_TAG=c\nkubectl get config.pond.pump"
    repo.commit(
        {"pkg/a.sh": script, "pkg/b.go": 'const B = "heron.example/egg"\nflag.Bool("late", false, "")'}
    )
    site.make(source={"repo": repo.url, **RELEASES, "code": ["pkg"]}, versions={"from": "up"})
    assert names(site) == ['a.md:2 "--late" is not in the code of v1.0; it is in latest']


def test_all_versions_code_is_one_fetch_and_their_mistake_one_finding(site, repo, monkeypatch):
    page = "# A\n```yaml\npump.late: 1\n```"
    for release in ("1.0", "1.1"):
        repo.commit({"a.md": page, "pkg/pump.go": GO, f"pkg/v{release}.go": f"package v{release}"})
        repo.git("branch", f"release-{release}")
    repo.commit({"pkg/late.go": 'const Late = "pump.late"'})
    code = set(repo.git("ls-tree", "--format=%(objectname)", "HEAD", "pkg/").split())
    fetches, remote = [], Clone.remote

    def recording(clone, *arguments, stdin="", **options):
        fetches.append(code & set(stdin.split()))
        return remote(clone, *arguments, stdin=stdin, **options)

    monkeypatch.setattr(Clone, "remote", recording)
    site.make(source={"repo": repo.url, **RELEASES}, versions={"from": "up"})
    assert names(site) == ['a.md:3 "pump.late" is not in the code of v1.1, v1.0; it is in latest']
    assert list(filter(None, fetches)) == [code]
    monkeypatch.setenv("GUIDEBOOK_EDITIONS", "v1.0")
    assert names(site) == ['a.md:3 "pump.late" is not in the code of v1.0; it is in latest']


def test_only_changed_files_of_a_checkout_are_read_again(site, monkeypatch):
    monkeypatch.setattr(folder, "CLOCK_SECONDS", 0)
    site.make(
        {"pkg/a.go": GO, "pkg/b.go": "", "a.md": "```yaml\npump.late: 1\n```"}, source={"code": ["pkg"]}
    )
    assert len(names(site)) == 1
    read, real = [], folder.FolderTree.read
    monkeypatch.setattr(folder.FolderTree, "read", lambda *given: read.append(given[1]) or real(*given))
    assert names(site.change({"pkg/b.go": 'const L = "pump.late"'})) == []
    assert [each for each in read if each.endswith(".go")] == ["pkg/b.go"]
    monkeypatch.setattr(loading, "program_of", None)
    assert names(site) == []


def test_code_is_published_by_no_route(site):
    files = {
        "mkdocs.yml": "site_name: U\nmarkdown_extensions: [pymdownx.snippets]",
        "docs/index.md": '# A\n[x](../pkg/a.go) ![x](../pkg/a.go) [y](b.go)\n\n--8<-- "pkg/a.go"\n',
        "pkg/a.go": "package MARKER",
    }
    source = {"format": "mkdocs", "trusted": True, "code": ["pkg/*.go"]}
    site.make(files, source=source, checks={"broken-link": "warning", "missing-image": "warning"})
    assert leaks(site.build()) == []
    assert any("the option `code` names it" in each for each in site.lines())


def test_a_pattern_without_files_is_reported(site):
    site.make({"a.md": "# A"}, source={"code": ["src/*.go"]})
    assert "`code` matches no file" in site.lines(code="setting-ignored")[0]


def test_init_and_add_offer_the_option(site, repo, tmp_path):
    others = dict.fromkeys(["Makefile", "deploy/pump.yaml", "static/download.yaml"], "a: b")
    repo.commit({"docs/a.md": "# A", "pkg/pump.go": GO, **others})
    offer = '`code: ["**/*.go", "**/Makefile*", "deploy*/**/*.yaml"]`'
    assert offer in guidebook("init", repo.url, "-o", tmp_path / "new").output
    assert offer in site.make({"b.md": "# B"}).command("add", repo.url).output


def test_whoever_removes_a_flag_learns_which_guides_name_it(site, repo, tmp_path, monkeypatch):
    repo.commit({"docs/a.md": "# A\nPass `--night-pause`.", "pkg/pump.go": GO})
    own = {"content/index.md": "# Home\n\n`--night-pause` and `--silent`"}
    site.make(files=own, source={"repo": repo.url, "path": "docs", "code": ["pkg"]}).update()
    git(tmp_path, "clone", repo.url, "code")
    monkeypatch.chdir(tmp_path / "code")
    write(tmp_path / "code", {"pkg/pump.go": GO.replace("night-pause", "other")})
    output = guidebook("check", "--site", site.path).output
    message = 'warning unknown-name: "--night-pause" is not in the code; this change removes it'
    assert f"docs/a.md:2: {message}" in output
    assert f"index.md:3: {message}" in output
    assert "0 errors, 2 warnings" in output


def test_names_that_a_helper_or_a_library_completes_are_not_reported(site):
    program = """
    func main() {
        flag.Int("depth", 1, "")
        pathOrContent("feed.config"); pathOrContent(fmt.Sprintf("store%s.config", suffix))
        read("policy.csv", "policy.mode", "pond.Label"); strings.HasPrefix(key, "policy.")
        gauge("pond_ducks_fed_total", "pond_water_level_metres")
    }
    """
    page = """
    # A
    `pond --depth 1 --feed.config-file x --store-to.config y --colour red`, `pond.labels`,
    `pond_ducks_fed_total`, `pond_ducks_overfed_total` and `pond_bucket_last_upload_time`.
    ```yaml
    policy.mode: a
    policy.night.csv: b
    ```
    """
    files = {"a.md": page, "okeps/b.md": "`pond_ducks_fed_totl`", "cmd/pond/main.go": program}
    site.make(files | {"go.mod": "module example.org/pond"}, source={"code": ["**/*.go"]})
    assert sorted(each["message"].split('"')[1] for each in site.findings()) == [
        "--colour",
        "pond_ducks_overfed_total",
    ]


def test_names_that_a_library_now_derives_from_fields_still_exist(site, repo):
    page = "# A\n`pond --log-level 1 --no-dry-run --night-pause`, `POND_DB_URL`"
    old = 'add_argument("--log-level"); add_argument("--night-pause"); get("POND_DB_URL", "POND_A_B", "POND_C_D")'
    repo.commit(
        {"a.md": page, "HISTORY.md": "`--night-pause`", "bin/pond.py": old + '; option("--no-dry-run")'}
    )
    repo.git("branch", "release-1.0")
    new = (
        'import typer\nprefix = "POND_"\n@option("--dry-run/--no-dry-run")\ndef main(log_level, db_url): pass'
    )
    repo.commit({"bin/pond.py": new})
    site.make(source={"repo": repo.url, **RELEASES, "code": ["bin"]}, versions={"from": "up"})
    assert names(site) == ['a.md:2 "--night-pause" is not in the code of latest; it is in v1.0']


@pytest.mark.parametrize(("count", "found"), [(7, 0), (8, 1)])
@pytest.mark.parametrize("start", ["proxy.a.b.", "gate.ingress.kubernetes.io/"])
def test_a_family_that_may_be_anothers_has_typos_only_if_the_guides_describe_it(site, start, count, found):
    names = [
        f"{start}{each}-timeout"
        for each in ["read", "write", "dial", "idle", "drain", "flush", "open", "close"][:count]
    ]
    code = "package main\n" + "".join(f'var a = "{each}"\n' for each in [*names, "pond.up/zone"])
    keys = "".join(f"{each}: 1\n" for each in [*names, f"{start}read-timeot", f"{start}invented"])
    site.make({"a.md": f"# A\n```yaml\n{keys}```", "main.go": code}, source={"code": ["*.go"]})
    messages = [each["message"] for each in site.findings()]
    assert ["read-timeot" in each for each in messages] == [True] * found


def test_regex_literals_hide_no_string_and_a_formatted_suffix_is_open(site):
    script = (
        "const a = /^https?:\\/\\//.test(u) ? 'pond.example/after-url' : ''\n"
        "s.replace(/['\"]/g, ''); const b = 'pond.example/after-quote'\n"
        "s.replace(/\\/*$/, '')\nconst c = 1 / 2 + 'pond.example/after-star' / 3\n"
    )
    keys = ["after-url", "after-quote", "after-star", "gpu-0", "nic-eth0", "invented"]
    files = {
        "a.md": "# A\n```yaml\n" + "".join(f"pond.example/{each}: 1\n" for each in keys) + "```",
        "a.ts": script,
        "a.go": 'var a, b = fmt.Sprintf("pond.example/gpu-%d", 1), fmt.Sprintf("pond.example/nic-%s", "a")',
    }
    site.make(files, source={"code": ["*.ts", "*.go"]})
    assert names(site) == ['a.md:8 "pond.example/invented" is not in the code']


def test_a_name_with_a_dotted_ending_and_a_built_in_flag_exist(site):
    code = 'const Key = "pond.example"\nvar a, b = Key + "/pod", key + "/container." + name\nflag.Int("depth", 1)'
    page = (
        "# A\n```yaml\npond.example/pod: 1\npond.example/container.C1: 1\n```\n`pond --depth 1 --help --dept`"
    )
    site.make({"a.md": page, "go.mod": "module example.org/pond", "a.go": code}, source={"code": ["*.go"]})
    assert [each.split('"')[1] for each in names(site)] == ["--dept"]


def test_relabelled_names_quoted_flags_and_exceptions_are_no_mistakes(site):
    code = (
        'var a, b = "pond.example/zone", "__meta_kubernetes_pod_annotation_pond_example_probe_path"\n'
        'var c, d = "pond.mode", "pond.rate"\nflag.Int("depth", 1)'
    )
    page = (
        "# A\n`pond.example/zone`, `pond.example/probe-path` and `pond --depth 1 --run 'make --all' --dept`\n"
        "```\npond.errors.DryException: no water\n```"
    )
    site.make(
        {"a.md": page, "go.mod": "module example.org/pond", "a.go": code + '\nflag.Int("run", 1)'},
        source={"code": ["*.go"]},
    )
    assert [each.split('"')[1] for each in names(site)] == ["--dept"]


@pytest.mark.parametrize(
    ("file", "code"),
    [
        ("a.js", b"const level = process.env.POND_LOG_LEVEL"),
        ("a.ts", b"const {HOME, POND_LOG_LEVEL} = process.env"),
        ("a.mjs", b"log(`at ${process.env.POND_LOG_LEVEL}`)"),
        ("a.rb", b'puts "at #{ENV["POND_LOG_LEVEL"]}"'),
    ],
)
def test_a_variable_needs_no_string_of_its_own(file, code):
    assert "POND_LOG_LEVEL" in names_in_file(file, code).strings


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("ana@host:~$ pond", "pond"),
        ("[root@n1 ~]# pond", "pond"),
        ("sudo -E -u app pond", "pond"),
        ("pond.exe", "pond"),
        ("cd x && nohup ./pond", "pond"),
        ("(venv) $ cat a | pond", "pond"),
        ("X=$(pond", "pond"),
        ("kubectl $(pond a) 'b; pond c'", "kubectl"),
        ("go run ./cmd/pond", "pond"),
        ("pond `mktemp", "?"),
    ],
)
def test_the_command_that_gets_a_flag(line, command):
    (found,) = mentions_in(f"```console\n{line} --night-pause\n```\n", [], [])
    assert (found.name, found.command) == ("--night-pause", command)


def test_names_beside_a_short_flag_or_a_range():
    page = "`-n, --night-pause`\n\n```promql\nrate(pond_ducks_fed_total[5m])\n```\n"
    assert [each.name for each in mentions_in(page, [], [])] == ["--night-pause", "pond_ducks_fed_total"]


@pytest.mark.parametrize(
    ("file", "code"),
    [
        ("a.sh", b"ARCH=${POND_LOG_LEVEL}"),
        ("a.sh", b'echo "Step # 1: $POND_LOG_LEVEL"'),
        ("a.tsx", b"<p>See https://x.org, src/* {process.env.POND_LOG_LEVEL}</p>"),
        ("a.rb", b"a = <<~E\n  #{ENV['POND_LOG_LEVEL']}\nE"),
        ("a.cs", b'p = @"C:\\"; u = "http://x"; x = "POND_LOG_LEVEL";'),
        ("a.rs", b'r#"a"/*"#; var("POND_LOG_LEVEL")'),
        ("a.py", b'"""Usage: POND_LOG_LEVEL"""\ndocopt(__doc__)'),
        ("a.py", b'get("POND_LOG"\n    "_LEVEL")'),
    ],
)
def test_code_is_not_taken_for_a_comment(file, code):
    found = names_in_file(file, code)
    assert "POND_LOG_LEVEL" in found.strings | found.words


def test_a_flag_may_be_negated(site):
    code = 'p.add_argument("--night-pause", action=Both)\np.add_argument("--depth")'
    page = "```sh\npond --depth 1 --no-night-pause --night-puase\n```"
    source = {"code": ["**/*.py"], "web_url": "https://github.com/example/pond"}
    (line,) = site.make({"a.md": page, "pond.py": code}, source=source).lines()
    assert "--night-puase" in line


def test_the_end_of_a_sentence_is_no_prefix():
    found = names_in_file("a.go", b'var a, b = "Mounted by the agent. One only.", "pump."')
    assert "agent." not in found.words and "pump." in found.strings


@pytest.mark.parametrize(
    ("name", "line"),
    [("a.cc", 'auto s = R"({"accept": "*/*"})";'), ("a.ts", "s = `${xs.map(x => `${x}/*`)}`;")],
)
def test_a_glob_in_a_string_starts_no_comment(name, line):
    assert "pond.example/zone" in names_in_file(name, f'{line}\nk = "pond.example/zone";'.encode()).strings


def test_rubys_heredocs_and_word_lists_are_strings():
    found = names_in_file("a.rb", b"a = <<~EOS\n  pond.example/zone: x\nEOS\nb = %w[pond.example/rack c]")
    assert {"pond.example/zone", "pond.example/rack"} <= found.words


def test_a_flag_belongs_to_the_command_that_its_sentence_names():
    (mention,) = mentions_in("Pass `--dry-run` to `kubectl apply`.", [], [])
    assert (mention.name, mention.command) == ("--dry-run", "kubectl")
