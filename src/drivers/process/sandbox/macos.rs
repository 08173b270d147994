//! The rules on macOS, as a profile for `sandbox-exec`.

use std::ffi::{OsStr, OsString};
use std::io;
use std::process::Command;

use super::helper::Rules;

/// All else is denied: the network, Mach services, and changes of mode, owner or time.
const PROFILE: &str = r#"(version 1)
(deny default)
(allow process-fork process-exec ipc-posix-sem)
(allow signal process-info* (target same-sandbox))
(allow sysctl-read)
(deny sysctl-read (sysctl-name-prefix "kern.proc"))
(allow file-read-metadata)
(allow file-read-data (literal "/"))
"#;

/// Paths go in as parameters, so that none can be read as part of the profile.
pub(super) fn confined_command(rules: &Rules, program: &OsStr) -> io::Result<Command> {
    let mut command = Command::new("/usr/bin/sandbox-exec");
    let mut profile = PROFILE.to_owned();
    let readable = rules.readable.iter().map(|path| (path, ""));
    let writable = rules.writable.iter().map(|path| (path, " file-write*"));
    for (number, (path, more)) in readable.chain(writable).enumerate() {
        profile += &format!(
            "(allow file-read* file-map-executable{more} (subpath (param \"PATH{number}\")))\n"
        );
        let mut parameter = OsString::from(format!("PATH{number}="));
        parameter.push(path);
        command.arg("-D").arg(parameter);
    }
    command.arg("-p").arg(profile).arg(program);
    Ok(command)
}

#[test]
fn a_path_is_a_parameter_with_only_its_own_rights() {
    let rules =
        Rules { readable: vec!["/a\") (allow default".into()], writable: vec!["/b".into()] };
    let command = confined_command(&rules, OsStr::new("node")).unwrap();
    let words: Vec<&str> = command.get_args().map(|word| word.to_str().unwrap()).collect();
    assert_eq!(words[..5], ["-D", "PATH0=/a\") (allow default", "-D", "PATH1=/b", "-p"]);
    assert_eq!(
        words[5].strip_prefix(PROFILE).unwrap(),
        "(allow file-read* file-map-executable (subpath (param \"PATH0\")))\n\
         (allow file-read* file-map-executable file-write* (subpath (param \"PATH1\")))\n"
    );
    assert_eq!(words[6..], ["node"]);
}
