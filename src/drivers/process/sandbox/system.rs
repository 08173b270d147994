//! The files that belong to the system or to a toolchain, and so hold nothing of the user.

use std::path::{Path, PathBuf};

/// The parts of an installation. Its `etc` and `share` stay out, as the installation may be `~/.local`.
const PARTS: &[&str] = &["bin", "sbin", "lib", "lib32", "lib64", "libexec", "include"];
const PREFIXES: &[&str] =
    &["/", "/usr", "/usr/local", "/opt/homebrew", "/home/linuxbrew/.linuxbrew"];

#[rustfmt::skip]
const OTHERS: &[&str] = &[
    "/usr/share", "/usr/local/share", "/nix/store", "/gnu/store",
    "/usr/local/Cellar", "/opt/homebrew/Cellar", "/home/linuxbrew/.linuxbrew/Cellar",
    "/dev/zero", "/dev/random", "/dev/urandom",
    "/etc/ld.so.cache", "/etc/ld.so.conf", "/etc/ld.so.conf.d", "/etc/clang",
    "/etc/passwd", "/etc/group", "/etc/nsswitch.conf",
    "/etc/localtime", "/etc/timezone", "/etc/os-release", "/etc/mime.types",
    "/etc/ssl/certs", "/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf", "/etc/crypto-policies",
    "/opt/homebrew/etc/openssl@3/openssl.cnf",
    // The rest of /proc has the command lines of other processes.
    "/proc/self", "/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/proc/sys/vm", "/proc/sys/crypto",
    "/sys/devices/system/cpu", "/sys/fs/cgroup", "/sys/kernel/mm",
    "/System/Library", "/System/Volumes/Preboot/Cryptexes", "/Library/Frameworks",
    "/Library/Developer/CommandLineTools", "/Applications/Xcode.app", "/private/var/db/timezone",
];

/// What every confined program may read.
pub(super) fn readable() -> Vec<PathBuf> {
    let installed = PREFIXES.iter().flat_map(|prefix| installation(Path::new(prefix)));
    let all = installed.chain(OTHERS.iter().map(PathBuf::from));
    all.flat_map(|path| path.canonicalize()).collect()
}

/// The programs and libraries of what is installed in `prefix`.
pub(crate) fn installation(prefix: &Path) -> Vec<PathBuf> {
    PARTS.iter().map(|part| prefix.join(part)).collect()
}

/// Whether to read `folder` would be to read the user's home.
pub(crate) fn is_home_or_above(folder: &Path) -> bool {
    let Ok(folder) = folder.canonicalize() else { return true };
    let home = dirs::home_dir().and_then(|home| home.canonicalize().ok());
    folder.parent().is_none() || home.is_some_and(|home| home.starts_with(folder))
}
