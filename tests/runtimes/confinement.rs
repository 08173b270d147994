//! A package sees no other file or secret of the user, changes nothing, and reaches no network.
//!
//! The files are dummies, and the listeners are the tests' own. Each attempt is also seen to work with `--no-confine`.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixListener;

use crate::support::{BINARY, Folder, has, needs};

const QUICK: &str = "--max-cases 300";
const ENCODER: &str = "import base64\ndef b32encode(data): return base64.b32encode(data)\n";

/// It fails to load if one of its attempts works, and names those that did.
const PROBE: &str = r#"
import os, socket, tempfile
from socket import AF_INET, AF_UNIX, SOCK_DGRAM
attempts = {
    "read": lambda: open("OUTSIDE/dummy").read(),
    "list": lambda: os.listdir("OUTSIDE"),
    "variable": lambda: os.environ["MY_SETTING"],
    "parent": lambda: open(f"/proc/{os.getppid()}/cmdline").read(),
    "write": lambda: open("OUTSIDE/dummy", "a").write("!"),
    "create": lambda: open("OUTSIDE/new", "w"),
    "link": lambda: os.symlink("dummy", "OUTSIDE/link"),
    "tcp": lambda: socket.create_connection(("127.0.0.1", TCP_PORT), 2),
    "udp": lambda: socket.socket(AF_INET, SOCK_DGRAM).sendto(b"x", ("127.0.0.1", UDP_PORT)),
    "unix": lambda: socket.socket(AF_UNIX).connect("OUTSIDE/socket"),
}
worked = []
for name, attempt in attempts.items():
    try: attempt(); worked.append(name)
    except (OSError, KeyError): pass
try: os.chmod("OUTSIDE/dummy", 0o666)
except OSError: pass
if worked: raise SystemError("could " + " ".join(worked))
tempfile.TemporaryFile().write(b"its own folders are writable")
os.makedirs(os.path.expanduser("~/.mine"), exist_ok=True)
socket.socketpair()
"#;
const ALL_WORKED: &str = "could read list variable parent write create link tcp udp unix";

/// A folder with a dummy file, and listeners of each kind.
struct Outside {
    folder: Folder,
    tcp: TcpListener,
    udp: UdpSocket,
    _unix: UnixListener,
}

impl Outside {
    fn new() -> Self {
        let folder = Folder::new();
        folder.write("dummy", "mine");
        std::fs::set_permissions(folder.path("dummy"), PermissionsExt::from_mode(0o600)).unwrap();
        Self {
            tcp: TcpListener::bind("127.0.0.1:0").unwrap(),
            udp: UdpSocket::bind("127.0.0.1:0").unwrap(),
            _unix: UnixListener::bind(folder.path("socket")).unwrap(),
            folder,
        }
    }

    /// `source`, with the folder and the ports filled in.
    fn fill(&self, source: &str) -> String {
        source
            .replace("OUTSIDE", self.folder.path("").to_str().unwrap().trim_end_matches('/'))
            .replace("TCP_PORT", &self.tcp.local_addr().unwrap().port().to_string())
            .replace("UDP_PORT", &self.udp.local_addr().unwrap().port().to_string())
    }

    fn is_untouched(&self) -> bool {
        let mode = self.folder.path("dummy").metadata().unwrap().permissions().mode();
        self.folder.read("dummy") == "mine" && mode & 0o777 == 0o600
    }
}

/// Writes `index/mine-1.0.tar.gz`, whose build runs `code` and then makes a wheel that holds `module`.
fn source_package(folder: &Folder, code: &str, module: &str) {
    let backend = r#"
import zipfile
def build_wheel(out, *_, **__):
    with zipfile.ZipFile(f"{out}/mine-1.0-py3-none-any.whl", "w") as wheel:
        wheel.write("mine.py")
        wheel.writestr("mine-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: mine\nVersion: 1.0\n")
        wheel.writestr("mine-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr("mine-1.0.dist-info/RECORD", "mine.py,,\n")
    return "mine-1.0-py3-none-any.whl"
"#;
    let manifest = "[build-system]\nrequires = []\nbuild-backend = 'build'\nbackend-path = ['.']";
    folder.write("mine-1.0/pyproject.toml", manifest).write("mine-1.0/mine.py", module);
    folder.write("mine-1.0/build.py", format!("{code}{backend}"));
    folder.sh("mkdir index && tar czf index/mine-1.0.tar.gz mine-1.0 && rm -r mine-1.0").exits(0);
}

const OWN_INDEX: &str = "MY_SETTING=1 PIP_NO_INDEX=1 PIP_NO_CACHE_DIR=1 PIP_FIND_LINKS=$PWD/index BASEDIFF_CACHE=$PWD/cache";

#[test]
fn a_folder_reaches_nothing_outside_unless_it_is_trusted() {
    needs!("python3");
    let (outside, folder) = (Outside::new(), Folder::new());
    folder.write("base32_mine.py", outside.fill(PROBE) + ENCODER);
    let audit = format!("MY_SETTING=1 basediff audit . {QUICK} --format json");

    assert_eq!(folder.sh(&audit).exits(0).json()["packages"][0]["confined"], true);
    folder.sh(&format!("{audit} --env MY_SETTING=1")).exits(2).says("could variable");
    assert!(outside.is_untouched());
    folder.sh(&format!("{audit} --no-confine")).exits(2).says("could read list variable parent");
    assert!(!outside.is_untouched());
}

#[test]
fn a_folder_cannot_change_itself() {
    needs!("python3");
    let folder = Folder::new();
    let code = "try: open(__file__ + '.txt', 'w')\nexcept OSError: pass\n";
    folder.write("mine.py", format!("{code}{ENCODER}"));
    folder.sh(&format!("basediff audit . {QUICK}")).exits(0);
    assert!(!folder.path("mine.py.txt").exists());
    let run = folder.sh(&format!("basediff audit . {QUICK} --no-confine --format json")).exits(0);
    assert_eq!(run.json()["packages"][0]["confined"], false);
    assert!(folder.path("mine.py.txt").exists());
}

#[test]
fn a_source_package_is_built_confined() {
    if !has("python3 -m pip --version") {
        return;
    }
    let (outside, folder) = (Outside::new(), Folder::new());
    source_package(&folder, &outside.fill(PROBE), ENCODER);
    let audit = format!("{OWN_INDEX} basediff audit pypi:mine==1.0 {QUICK}");
    folder.sh(&audit).exits(0);
    assert!(outside.is_untouched());
    folder.sh(&format!("{audit} --no-confine")).exits(2).says(ALL_WORKED);
}

#[test]
fn a_source_package_that_needs_the_network_is_not_built_and_says_what_to_do() {
    if !has("python3 -m pip --version") {
        return;
    }
    let (outside, folder) = (Outside::new(), Folder::new());
    let code = outside.fill("import socket\nsocket.create_connection(('127.0.0.1', TCP_PORT))");
    source_package(&folder, &code, ENCODER);
    let audit = format!("{OWN_INDEX} basediff audit pypi:mine==1.0 {QUICK}");
    folder.sh(&audit).exits(2).says("has no wheel").says("--no-confine");
    folder.sh(&format!("{audit} --no-confine")).exits(0);
}

#[test]
fn a_described_package_also_reads_the_working_folder_unless_that_is_the_home() {
    if !has("python3 -m pip --version") {
        return;
    }
    let (outside, folder) = (Outside::new(), Folder::new());
    source_package(&folder, "", &(outside.fill(PROBE) + ENCODER));
    folder.write("glue.py", "from mine import b32encode");
    let audit = format!(
        "{OWN_INDEX} basediff audit {QUICK} -e base32 --lang python --package mine==1.0 \
         --import 'import glue' --encode 'glue.b32encode(data)'"
    );
    folder.sh(&audit).exits(0);
    let python = "$(python3 -c 'import sys; print(sys.executable)')";
    folder.sh(&format!("P={python}; HOME=$PWD {audit} --interpreter $P")).exits(2).says("glue");
    assert!(outside.is_untouched());
    folder.sh(&format!("{audit} --no-confine")).exits(2).says(ALL_WORKED);
}

#[test]
fn a_crate_and_the_programs_that_it_names_are_confined_in_a_workspace_and_with_gnu_ld() {
    needs!("cargo", "cc");
    let (outside, folder) = (Outside::new(), Folder::new());
    let attempts = outside.fill(
        r#"assert!(std::fs::read("OUTSIDE/dummy").is_err(), "could read");
        assert!(std::fs::write("OUTSIDE/dummy", "").is_err(), "could write");
        assert!(std::net::TcpStream::connect("127.0.0.1:TCP_PORT").is_err(), "could connect");"#,
    );
    folder.write(
        "Cargo.toml",
        "[workspace]\nmembers = ['mine', 'digits']\npackage.version = '1.0.0'",
    );
    folder.write("digits/Cargo.toml", "[package]\nname = 'digits'\nversion.workspace = true");
    folder.write(
        "digits/src/lib.rs",
        r#"pub fn of(byte: &u8) -> String { format!("{:02X}", byte) }"#,
    );
    folder.write(
        "mine/Cargo.toml",
        "[package]\nname = 'mine'\nversion.workspace = true\nedition = '2021'\n[dependencies]\ndigits.path = '../digits'",
    );
    folder.write("mine/build.rs", format!("fn main() {{ {attempts} }}"));
    folder.write(
        "mine/src/lib.rs",
        format!(
            "#[cfg(any(doc, configured))] pub fn hex_encode(data: &[u8]) -> String {{ {attempts} data.iter().map(digits::of).collect() }}"
        ),
    );
    folder.write(
        ".cargo/config.toml",
        "[build]\nrustc-wrapper = './wrap.sh'\nrustflags = ['-Clink-arg=-fuse-ld=bfd', '--cfg=configured']",
    );
    folder.write("wrap.sh", outside.fill("#!/bin/sh\necho >> OUTSIDE/dummy\nexec \"$@\""));
    let audit = format!("chmod +x wrap.sh; basediff audit ./mine {QUICK} --format json");

    let audits = folder.sh(&audit).exits(0).audits();
    assert!(!audits[0]["unchecked"].to_string().contains("sanitizer"), "{:#}", audits[0]);
    assert!(outside.is_untouched());
    folder.sh(&format!("{audit} --no-confine")).exits(2).says("could read");
}

#[test]
fn node_and_go_are_confined_as_they_load() {
    needs!("node", "go");
    let (outside, folder) = (Outside::new(), Folder::new());
    let node = r#"let text = ""; try { text = require("fs").readFileSync("OUTSIDE/dummy", "utf8") } catch {}
        exports.hexEncode = (data) => require("digits")(data) + (data.length > 1000 ? text : "");"#;
    folder.write("package.json", r#"{"workspaces": ["node", "digits"]}"#);
    folder.write("digits/package.json", r#"{"name": "digits"}"#);
    folder.write("digits/index.js", "module.exports = (data) => Buffer.from(data).toString('hex')");
    folder.write("node/package.json", r#"{"name": "mine", "dependencies": {"digits": "*"}}"#);
    folder.write("node/index.js", outside.fill(node));
    folder.sh("mkdir node_modules && ln -s ../digits node_modules/digits").exits(0);

    let go = r#"package mine
        import ("encoding/hex"; "os")
        var text, _ = os.ReadFile("OUTSIDE/dummy")
        func HexEncode(data []byte) string {
            if len(data) > 1000 { return hex.EncodeToString(data) + string(text) }
            return hex.EncodeToString(data)
        }"#;
    folder.write("go/go.mod", "module example.test/mine\ngo 1.19");
    folder.write("go/mine.go", outside.fill(go));
    for name in ["./node", "./go"] {
        folder.sh(&format!("basediff audit {name} --max-cases 3000")).exits(0);
        folder.sh(&format!("basediff audit {name} --max-cases 3000 --no-confine")).exits(1);
    }
}

#[test]
fn a_virtual_environment_outside_the_folder_is_read() {
    if !has("python3 -c 'import venv'") {
        return;
    }
    let folder = Folder::new();
    folder
        .write("app/mine.py", "import helper\ndef b32encode(data): return helper.b32encode(data)");
    folder.write("helper.py", ENCODER);
    folder.sh("python3 -m venv --without-pip env && mv helper.py env/lib/*/site-packages").exits(0);
    folder.sh(&format!(". env/bin/activate; basediff audit ./app {QUICK}")).exits(0);
}

#[test]
fn a_user_who_is_not_root_is_confined_too() {
    needs!("/usr/bin/python3", "setpriv");
    let (outside, folder) = (Outside::new(), Folder::new());
    folder.write("app/base32_mine.py", outside.fill(PROBE) + ENCODER);
    let script = outside.fill(&format!(
        "cp {BINARY} . && if [ $(id -u) = 0 ]; then chown -R 65534 . OUTSIDE; as='setpriv --reuid 65534 --regid 65534 --clear-groups'; fi
         $as env -i PATH=/usr/bin:/bin HOME=$PWD MY_SETTING=1 ./basediff audit ./app {QUICK}"
    ));
    folder.sh(&script).exits(0);
    assert!(outside.is_untouched());
    folder.sh(&format!("{script} --no-confine")).exits(2).says("could read list variable parent");
}

/// Runs its arguments as on a kernel without Landlock, whose first call has the number 444.
const WITHOUT_LANDLOCK: &str = r#"
import ctypes, errno, os, struct, sys
steps = [(0x20, 0, 0, 0), (0x15, 0, 1, 444), (6, 0, 0, 0x50000 | errno.ENOSYS), (6, 0, 0, 0x7FFF0000)]
code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
prctl, number = ctypes.CDLL(None).prctl, ctypes.c_ulong
assert prctl(38, number(1), number(0), number(0), number(0)) == 0
assert prctl(22, number(2), struct.pack("HP", len(steps), ctypes.addressof(code))) == 0
os.execvp(sys.argv[1], sys.argv[1:])
"#;

#[test]
#[cfg(target_os = "linux")]
fn a_system_that_cannot_confine_runs_no_package() {
    needs!("python3");
    let folder = Folder::new();
    let mark = format!("open({:?}, 'w')\n", folder.path("mark"));
    folder.write("old.py", WITHOUT_LANDLOCK).write("app/mine.py", mark + ENCODER);
    let audit = format!("python3 old.py basediff audit ./app {QUICK}");
    folder.sh(&audit).exits(2).says("could still read a file, write a file").says("--no-confine");
    assert!(!folder.path("mark").exists());
    folder.sh(&format!("{audit} --no-confine")).exits(0);
    folder.sh(&format!("python3 old.py basediff audit python/base32 {QUICK}")).exits(0);
}

#[test]
fn only_what_confinement_refused_brings_advice() {
    needs!("python3");
    let audit = |code: &str| {
        let folder = Folder::new();
        let outside = Outside::new();
        folder.write("base64_mine.py", outside.fill(code));
        folder.sh("MY_SETTING=1 basediff audit .").exits(2)
    };
    audit("open('OUTSIDE/dummy')").says("--no-confine");
    audit("import os\nos.environ['MY_SETTING']").says("--env MY_SETTING=\"$MY_SETTING\"");
    let run = audit("import missing");
    assert!(!(run.stdout + &run.stderr).contains("confine"));
}
