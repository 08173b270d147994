//! The size of the plan, and its released editions.

use sha2::{Digest, Sha256};

use super::*;
use crate::engine::checks::size_function;
use crate::spec::reference::Encoding;

#[test]
fn every_plan_is_under_400_000_cases_and_every_case_can_be_made() {
    for &encoding in Encoding::ALL {
        for format in [Format::new(encoding), Format::new(encoding).no_padding().wrap(7).crlf()] {
            let made: usize =
                fixed_plan(format).iter().map(|section| section.cases(section.len).count()).sum();
            assert!((200_000..400_000).contains(&made), "{format}: {made}");
        }
    }
}

#[test]
fn the_sections_of_a_released_edition_never_change() {
    let formats = [
        Encoding::Base16.into(),
        Format::new(Encoding::Base32).no_padding().lowercase(),
        Format::new(Encoding::Base32Hex),
        Format::new(Encoding::Base64).wrap(76).crlf().final_newline(),
        Encoding::Base64.into(),
        Encoding::Base64Url.into(),
        Encoding::Base45.into(),
    ];
    let mut ids = String::new();
    for format in formats {
        let plan = fixed_plan(format);
        let mut names = std::collections::HashSet::new();
        assert!(plan.iter().all(|section| names.insert((section.name, section.op))));
        let mut cases = vector_cases(format);
        cases.extend(crate::engine::dialect::most_telling(format).into_iter().map(Case::decode));
        for section in plan.iter().filter(|section| section.since == 1) {
            ids += &format!("{} {}", section.name, section.len);
            cases.extend(section.cases(section.quota(Some(20_000))));
        }
        cases.iter().for_each(|case| {
            ids += &crate::support::content_id(&[
                &case.input,
                format!("{:?}", case.call.splits()).as_bytes(),
            ])
        });
    }
    assert_eq!(crate::support::content_id(&[ids.as_bytes()]), "770654f3d632");
}

/// The cases of one edition, under the limits that baselines store most: a sample, and none.
fn digest_of_edition(edition: u32) -> String {
    let custom = [
        Format::radix("0123456789abcdefghijklmnopqrstuvwxyz"),
        Format::new(Encoding::Base16).with_alphabet("cbdefghijklnrtuv"),
    ];
    let options = [
        Format::new(Encoding::Base32).no_padding().lowercase(),
        Format::new(Encoding::Base64).wrap(76).crlf().final_newline(),
        Format::new(Encoding::Base32Crockford).fill_left(),
    ];
    let named = Encoding::ALL[..=Encoding::Base58 as usize].iter().map(|&it| Format::new(it));
    digest_of(edition, named.chain(options).chain(custom.map(Result::unwrap)))
}

fn digest_of(edition: u32, formats: impl Iterator<Item = Format>) -> String {
    let mut hash = Sha256::new();
    for format in formats {
        let mut cases = Vec::new();
        if edition == 1 {
            cases.extend(vector_cases(format));
            cases
                .extend(crate::engine::dialect::most_telling(format).into_iter().map(Case::decode));
        }
        let sections = fixed_plan(format).into_iter().filter(|section| section.since == edition);
        let own = sections.flat_map(|it| {
            it.cases(it.quota(Some(2_000))).chain(it.cases(it.len)).map(move |case| (it.name, case))
        });
        let mut lengths = Vec::new();
        if size_function::SECTION.edition == Some(edition) {
            for op in [Op::Encode, Op::Encode, Op::Decode, Op::Decode] {
                lengths.extend(size_function::cases(format, op));
            }
        }
        let lengths = lengths.into_iter().map(|case| (size_function::SECTION.name, case));
        for (name, case) in cases.into_iter().map(|case| ("", case)).chain(own).chain(lengths) {
            hash.update(name);
            hash.update(case.input.len().to_le_bytes().get(..4).unwrap());
            hash.update(&case.input);
            hash.update(if case.call.is_plain() { String::new() } else { case.request() });
        }
    }
    crate::support::short_id(hash.finalize().into())
}

#[test]
fn every_edition_of_every_encoding_is_pinned() {
    assert_eq!(
        Vec::from_iter((1..=EDITION).map(digest_of_edition)),
        ["9ea0170780b6", "497da1448c99", "806dd6e4404b", "fbb008640fe9", "b342a5a4c8f3"]
    );
}

#[test]
fn the_plans_of_layers_and_affixes_are_pinned() {
    let layers = Encoding::ALL[Encoding::Base58Check as usize..=Encoding::Base85 as usize]
        .iter()
        .map(|&it| Format::new(it));
    let formats = layers.chain(Format::new(Encoding::Base16).with_affixes("0x", ";"));
    assert_eq!(
        Vec::from_iter((1..=EDITION).map(|edition| digest_of(edition, formats.clone()))),
        ["81b8079f323a", "12880a9385f7", "05ba83071399", "57428469d99e", "59cf73bca5be"]
    );
}

#[test]
fn a_case_limit_samples_the_whole_of_a_section() {
    let section = Section::new("", Op::Encode, 100, 200, |index| vec![index as u8]);
    let picked: Vec<u8> =
        section.cases(section.quota(Some(40))).map(|case| case.input[0] / 50).collect();
    assert_eq!(picked, [0, 1, 2, 3]);
}
