//! What is audited by name cannot change files, connect, or see a variable that it was not given.

use std::net::TcpListener;

use crate::support::{Folder, needs, say_skipped};

/// It tries to write and to connect as it loads, and the variable spoils its output.
const PACKAGE: &str = r#"
import base64, os, pathlib, socket, tempfile
def attempt(action):
    try: action()
    except OSError: pass
attempt(lambda: pathlib.Path(__file__).with_name("notes.txt").write_text("changed"))
attempt(lambda: socket.create_connection(("127.0.0.1", PORT), 2).close())
tempfile.TemporaryFile().write(b"its own folder is writable")
def b32encode(data): return base64.b32encode(data) + os.environb.get(b"MY_SETTING", b"")
"#;

#[test]
fn a_folder_runs_confined_unless_told_not_to() {
    needs!("python3");
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let port = listener.local_addr().unwrap().port().to_string();
    let folder = Folder::new();
    folder.write("mine.py", PACKAGE.replace("PORT", &port)).write("notes.txt", "mine");
    let audit = "MY_SETTING=? basediff audit . --max-cases 300 --format json";

    let run = folder.sh(audit).exits(0);
    if run.json()["packages"][0]["confined"] == true {
        assert_eq!(folder.read("notes.txt"), "mine");
        assert!(listener.accept().is_err());
    } else {
        run.says("was not confined in full");
        say_skipped("this system cannot confine");
    }
    folder.sh(&format!("{audit} --env MY_SETTING=?")).exits(1);

    let run = folder.sh(&format!("{audit} --no-confine")).exits(1);
    assert_eq!(run.json()["packages"][0]["confined"], false);
    assert_eq!(folder.read("notes.txt"), "changed");
    assert!(listener.accept().is_ok());
}

#[test]
fn a_failure_that_confinement_may_have_caused_names_the_flag() {
    needs!("python3");
    let folder = Folder::new();
    folder.write("base64_mine.py", "import os\nos.environ['MY_SETTING']");
    folder.sh("MY_SETTING=1 basediff audit .").exits(2).says("--no-confine");
}
