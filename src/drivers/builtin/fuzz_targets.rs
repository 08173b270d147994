//! The targets of `fuzz/`: which built-in codecs each one holds to the reference.

use crate::drivers::builtin::{self, Builtin};
use crate::engine::audit::Audit;
use crate::engine::codec::{InProcess, Runner};
use crate::engine::fuzzer::{Fuzzer, Mode, Peer};
use crate::engine::gate::Baseline;
use crate::spec::reference::Encoding::{
    self, Base16, Base32, Base32Crockford, Base32Hex, Base45, Base58, Base58Check, Base64,
    Base64Bcrypt, Base64Url, Bech32, Bech32m, Z85, ZBase32,
};
use crate::spec::reference::{Profile, Scheme};
use crate::support::{Result, names};

/// The divergences of the built-in crates that do not stop the fuzzer.
const KNOWN: &str = include_str!("../../../vectors/known-divergences.toml");

#[derive(Clone, Copy, Debug)]
pub(crate) struct FuzzTarget {
    pub(crate) name: &'static str,
    /// Its encodings, each with any symbols. The structured target has none of its own, and takes them all.
    encodings: &'static [Encoding],
}

pub(crate) const TARGETS: &[FuzzTarget] = &[
    FuzzTarget { name: "base16_diff", encodings: &[Base16] },
    FuzzTarget { name: "base32_diff", encodings: &[Base32, Base32Hex] },
    FuzzTarget { name: "base45_diff", encodings: &[Base45] },
    FuzzTarget { name: "base64_diff", encodings: &[Base64, Base64Url] },
    FuzzTarget { name: "base58_diff", encodings: &[Base58] },
    FuzzTarget { name: "z85_diff", encodings: &[Z85] },
    FuzzTarget { name: "alphabets_diff", encodings: &[Base32Crockford, ZBase32, Base64Bcrypt] },
    FuzzTarget { name: "checksums_diff", encodings: &[Base58Check, Bech32, Bech32m] },
    FuzzTarget { name: "structured", encodings: &[] },
];

/// The faulty codec that `BASEDIFF_FAULT` names.
pub(crate) fn planted_fault() -> Result<Option<Builtin>> {
    let name = std::env::var("BASEDIFF_FAULT").ok().filter(|name| !name.is_empty());
    name.map(|name| builtin::find(&format!("faulty/{}", name.trim_start_matches("faulty/"))))
        .transpose()
}

impl FuzzTarget {
    pub(crate) fn named(name: &str) -> Result<Self> {
        let unknown = || {
            names::unknown(
                "fuzz target",
                name,
                &TARGETS.iter().map(|target| target.name).collect::<Vec<_>>(),
            )
        };
        TARGETS.iter().find(|target| target.name == name).copied().ok_or_else(unknown)
    }

    pub(crate) fn covers(self, encoding: Scheme) -> bool {
        !self.is_raw() || self.encodings.iter().any(|&own| encoding.stem() == own.into())
    }

    pub(crate) fn is_raw(self) -> bool {
        !self.encodings.is_empty()
    }

    /// The peers are held to `canonical`, so that even a new leniency stops the fuzzer. Under a layer there is no
    /// dialect to tell the known ones by, so only errors do.
    pub(crate) fn fuzzer(
        self,
        fault: Option<Builtin>,
        start: &dyn Fn(Builtin) -> Result<Box<dyn Runner + Send>>,
    ) -> Result<Fuzzer> {
        let baseline = Baseline::parse("known-divergences.toml", KNOWN.into())?;
        let peer = |codec: Builtin| {
            let profile =
                codec.format.encoding.layer().map_or(Profile::Canonical, |_| Profile::Rfc);
            let audit = Audit {
                baseline: baseline.clone(),
                ..Audit::new(codec.format).name(codec.name, codec.version).profile(profile)
            };
            Ok(Peer::new(audit, start(codec)?, Some(vec![codec.name.into()])))
        };
        let peers = builtin::peers()
            .copied()
            .chain(fault)
            .filter(|codec| self.covers(codec.format.encoding))
            .map(peer);
        Ok(Fuzzer::of(
            if self.is_raw() { Mode::Raw } else { Mode::Structured },
            peers.collect::<Result<_>>()?,
        ))
    }
}

impl Fuzzer {
    /// One of basediff's own targets: `base16_diff`, `base32_diff`, `base45_diff`, `base58_diff`, `base64_diff`,
    /// `z85_diff`, `alphabets_diff`, `checksums_diff` or `structured`. The variable `BASEDIFF_FAULT` adds a faulty codec to its peers.
    ///
    /// # Errors
    ///
    /// If there is no such target or fault, or the fault is in an encoding that the target lacks.
    pub fn target(name: &str) -> Result<Self> {
        let (target, fault) = (FuzzTarget::named(name)?, planted_fault()?);
        if let Some(fault) = fault.filter(|fault| !target.covers(fault.format.encoding)) {
            return Err(crate::support::error!(
                "BASEDIFF_FAULT names a {} codec, which {name} does not fuzz",
                fault.format.encoding
            ));
        }
        target.fuzzer(fault, &|codec| Ok(Box::new(InProcess::new(codec))))
    }
}
