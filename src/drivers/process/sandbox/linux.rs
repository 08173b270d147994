//! The rules on Linux: Landlock for files and signals, seccomp for the rest, and no privileges.

use std::ffi::OsStr;
use std::io;
use std::process::Command;

use landlock::{
    ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
    Scope, path_beneath_rules,
};
use rustix::thread::{CapabilitySet, CapabilitySets, capabilities, set_capabilities};

use super::helper::Rules;
use super::system_calls;

/// An older kernel holds what it can, and the canary tells whether that is enough.
const NEWEST: ABI = ABI::V9;

/// Confines this process for good.
pub(super) fn confined_command(rules: &Rules, program: &OsStr) -> io::Result<Command> {
    restrict_files(rules).map_err(io::Error::other)?;
    drop_capabilities()?;
    system_calls::restrict().map_err(io::Error::other)?;
    Ok(Command::new(program))
}

fn restrict_files(rules: &Rules) -> Result<(), RulesetError> {
    Ruleset::default()
        .handle_access(AccessFs::from_all(NEWEST))?
        .handle_access(AccessNet::from_all(NEWEST))?
        .scope(Scope::from_all(NEWEST))?
        .create()?
        .add_rules(path_beneath_rules(&rules.readable, AccessFs::from_read(NEWEST)))?
        .add_rules(path_beneath_rules(&rules.writable, AccessFs::from_all(NEWEST)))?
        .restrict_self()?;
    Ok(())
}

/// Root keeps the one that lets it read an audited folder of another user. Landlock still limits that.
fn drop_capabilities() -> io::Result<()> {
    let kept = capabilities(None)?.permitted & CapabilitySet::DAC_READ_SEARCH;
    let sets =
        CapabilitySets { effective: kept, permitted: kept, inheritable: CapabilitySet::empty() };
    Ok(set_capabilities(None, sets)?)
}
