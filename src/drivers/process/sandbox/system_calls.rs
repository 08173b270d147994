//! The system calls that reach past Landlock.

use std::collections::BTreeMap;

use libc::c_long;
use seccompiler::SeccompCmpOp::{MaskedEq, Ne};
use seccompiler::{
    BpfProgram, Result, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule, apply_filter, sock_filter,
};

/// Each call, with the rules of which one must match. Without any, it always matches.
type Calls = BTreeMap<i64, Vec<SeccompRule>>;

#[rustfmt::skip]
const REFUSED: &[c_long] = &[
    // The network.
    libc::SYS_socket, libc::SYS_connect, libc::SYS_bind, libc::SYS_listen, libc::SYS_io_uring_setup,
    // What the user's processes share.
    libc::SYS_keyctl, libc::SYS_add_key, libc::SYS_request_key,
    libc::SYS_shmget, libc::SYS_shmat, libc::SYS_shmctl,
    libc::SYS_semget, libc::SYS_semop, libc::SYS_semtimedop, libc::SYS_semctl,
    libc::SYS_msgget, libc::SYS_msgsnd, libc::SYS_msgrcv, libc::SYS_msgctl,
    libc::SYS_mq_open, libc::SYS_mq_unlink,
    // Other processes, and the kernel.
    libc::SYS_ptrace, libc::SYS_perf_event_open, libc::SYS_bpf, libc::SYS_syslog,
    libc::SYS_unshare, libc::SYS_setns, libc::SYS_ioprio_set,
    // Files, by ways that Landlock does not see in every kernel.
    libc::SYS_open_by_handle_at, libc::SYS_truncate, libc::SYS_inotify_add_watch, libc::SYS_fanotify_init,
];

/// These seem to succeed, as build tools make them on their own files, and seccomp cannot see whose file it is.
#[rustfmt::skip]
const IGNORED: &[c_long] = &[
    libc::SYS_fchmod, libc::SYS_fchmodat, libc::SYS_fchown, libc::SYS_fchownat, libc::SYS_utimensat,
    libc::SYS_setxattr, libc::SYS_lsetxattr, libc::SYS_fsetxattr,
    libc::SYS_removexattr, libc::SYS_lremovexattr, libc::SYS_fremovexattr,
    #[cfg(target_arch = "x86_64")] libc::SYS_chmod,
    #[cfg(target_arch = "x86_64")] libc::SYS_chown,
    #[cfg(target_arch = "x86_64")] libc::SYS_lchown,
    #[cfg(target_arch = "x86_64")] libc::SYS_utime,
    #[cfg(target_arch = "x86_64")] libc::SYS_utimes,
    #[cfg(target_arch = "x86_64")] libc::SYS_futimesat,
    // A process that left its group would outlive the audit.
    libc::SYS_setsid, libc::SYS_setpgid,
];

/// Their first argument is a process, and 0 stands for the caller.
const ON_A_PROCESS: &[c_long] = &[
    libc::SYS_prlimit64,
    libc::SYS_sched_setaffinity,
    libc::SYS_sched_setscheduler,
    libc::SYS_sched_setparam,
    libc::SYS_sched_setattr,
];

/// The calls that open a file, each with the place of its flags.
const OPENING: &[(c_long, u8)] = &[
    (libc::SYS_openat, 2),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_open, 1),
];

/// Other requests can change a file that is open for reading, or type into a terminal.
const HARMLESS_IOCTLS: &[libc::Ioctl] = &[
    libc::TCGETS,
    libc::TCGETS2,
    libc::TIOCGWINSZ,
    libc::FIONBIO,
    libc::FIONREAD,
    libc::FIOCLEX,
    libc::FIONCLEX,
];

/// The number of `fchmodat2`. From it on, calls are so new that programs can do without them.
const FIRST_UNKNOWN: u32 = 452;

pub(super) fn restrict() -> Result<()> {
    answer_with(libc::EACCES, refused()?)?;
    answer_with(0, always(IGNORED))?;
    let other_requests = HARMLESS_IOCTLS.iter().map(|&request| (1, Ne, request as u32));
    answer_with(libc::ENOTTY, [(libc::SYS_ioctl, vec![rule(other_requests)?])].into())?;
    // Its flags are behind a pointer, where seccomp cannot see them.
    answer_with(libc::ENOSYS, always(&[libc::SYS_openat2]))?;
    apply_filter(&without_unknown_calls())
}

fn refused() -> Result<Calls> {
    let mut calls = always(REFUSED);
    // A pair of datagram sockets can send to any address.
    let is_of_kind = |kind: i32| (1, MaskedEq(0xf), kind as u32);
    let pairs = vec![
        rule([(0, Ne, libc::AF_UNIX as u32)])?,
        rule([is_of_kind(libc::SOCK_DGRAM)])?,
        rule([is_of_kind(libc::SOCK_RAW)])?,
    ];
    calls.insert(libc::SYS_socketpair, pairs);
    for &call in ON_A_PROCESS {
        calls.insert(call, vec![rule([(0, Ne, 0)])?]);
    }
    calls.insert(libc::SYS_setpriority, vec![rule([(0, Ne, 0)])?, rule([(1, Ne, 0)])?]);
    // Before Linux 6.2, Landlock lets a file be emptied as it is opened for reading.
    let (truncate, mode) = (libc::O_TRUNC as u32, 3);
    for &(call, flags) in OPENING {
        let emptying =
            |own: u32| rule([(flags, MaskedEq((truncate | mode).into()), truncate | own)]);
        calls.insert(call, vec![emptying(0)?, emptying(mode)?]);
    }
    Ok(calls)
}

fn always(calls: &[c_long]) -> Calls {
    calls.iter().map(|&call| (call, Vec::new())).collect()
}

/// It matches if all of these hold: the place of an argument, a comparison, and a value.
fn rule(conditions: impl IntoIterator<Item = (u8, SeccompCmpOp, u32)>) -> Result<SeccompRule> {
    let mut all = Vec::new();
    for (argument, comparison, value) in conditions {
        all.push(SeccompCondition::new(
            argument,
            SeccompCmpArgLen::Dword,
            comparison,
            value.into(),
        )?);
    }
    Ok(SeccompRule::new(all)?)
}

fn answer_with(errno: i32, calls: Calls) -> Result<()> {
    let (answer, machine) =
        (SeccompAction::Errno(errno as u32), std::env::consts::ARCH.try_into()?);
    let filter = SeccompFilter::new(calls, SeccompAction::Allow, answer, machine)?;
    apply_filter(&BpfProgram::try_from(filter)?)
}

/// seccompiler has no ranges of calls. This one also holds x32, whose numbers are all higher.
fn without_unknown_calls() -> BpfProgram {
    let step = |code: u32, skipped_if_false: u8, k: u32| sock_filter {
        code: code as u16,
        jt: 0,
        jf: skipped_if_false,
        k,
    };
    vec![
        step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0),
        step(libc::BPF_JMP | libc::BPF_JGE | libc::BPF_K, 1, FIRST_UNKNOWN),
        step(libc::BPF_RET | libc::BPF_K, 0, libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32),
        step(libc::BPF_RET | libc::BPF_K, 0, libc::SECCOMP_RET_ALLOW),
    ]
}
