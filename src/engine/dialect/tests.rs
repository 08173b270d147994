use super::model::{Class, Numeral, Place};
use super::prediction::Predicted;
use super::steps::{self, Pads, Steps};
use super::{Departure, Dialect, infer};
use crate::engine::codec::Reply;
use crate::engine::plan::random_texts;
use crate::spec::reference::{Encoding, Format, Profile, Scheme};

fn reply(dialect: &Dialect, text: &[u8]) -> Reply {
    match dialect.predict(text).map(|prediction| prediction.output) {
        Some(Predicted::Bytes(data)) => Reply::Ok(data),
        Some(Predicted::Garbage) => Reply::Ok(vec![0xee; 3]),
        Some(Predicted::NotBytes) => Reply::crash("the result is not bytes"),
        None => Reply::Reject(String::new()),
    }
}

fn inferred(truth: &Dialect) -> Dialect {
    let extra = |_| random_texts(truth.format, false, 9).take(500).collect();
    infer(truth.format, Profile::Rfc, &extra, &mut |texts, seen| {
        seen.extend(texts.into_iter().map(|text| (text.clone(), reply(truth, &text))))
    })
}

fn assert_recovered(truth: &Dialect) {
    let found = inferred(truth);
    for text in random_texts(truth.format, false, 2).take(500) {
        let shown = text.escape_ascii();
        assert_eq!(
            reply(&found, &text),
            reply(truth, &text),
            "{shown}\n{:?}\n{:?}",
            truth.steps,
            found.steps
        );
    }
}

#[test]
fn the_strict_dialect_agrees_with_the_reference() {
    for encoding in Scheme::named().filter(|it| it.layer().is_none()) {
        for format in
            [Format::of(encoding), Format::of(encoding).no_padding().lowercase().fill_left()]
        {
            let strict = Dialect::strict(format, Profile::Rfc);
            for text in random_texts(format, false, 1).take(3000) {
                assert_eq!(
                    reply(&strict, &text),
                    Reply::of(format.decode(&text).ok()),
                    "{format} {:?}",
                    text.escape_ascii().to_string()
                );
            }
        }
    }
}

#[test]
fn a_decoder_that_skips_odd_lengths_is_not_taken_for_one_of_strings() {
    let mut truth = Dialect::strict(Encoding::Base16.into(), Profile::Rfc);
    truth.classes[0xff] = Class::Symbol(0);
    let answer = |text: &[u8]| if text.len() % 2 == 1 { Reply::Skip } else { reply(&truth, text) };
    let found = infer(truth.format, Profile::Rfc, &|_| Vec::new(), &mut |texts, seen| {
        seen.extend(texts.into_iter().map(|text| (text.clone(), answer(&text))))
    });
    assert_eq!(reply(&found, b"6\xff"), Reply::Ok(vec![0x60]));
}

#[test]
fn the_probes_separate_every_pair_of_classes() {
    for encoding in Scheme::named().filter(|it| it.layer().is_none()) {
        let strict = Dialect::strict(encoding.into(), Profile::Rfc);
        let last = strict.format.symbols().len() as i16 - 1;
        let mut classes = vec![
            Class::Reject,
            Class::Stop,
            Class::Garbage,
            Class::Symbol(0),
            Class::Symbol(1),
            Class::Symbol(last),
        ];
        // Without padding, two of the places are the same.
        classes.extend(
            Place::ALL
                .into_iter()
                .filter(|&place| encoding.has_padding() || place != Place::NotInPadding)
                .filter(|&place| strict.has_groups() || place != Place::BetweenGroups)
                .map(Class::Skip),
        );
        classes.extend(encoding.has_padding().then_some(Class::Pad));
        for class in classes {
            let mut truth = strict.clone();
            if matches!(class, Class::Skip(Place::BeforeLineEnd | Place::BeforeLineFeed)) {
                truth.classes[usize::from(b'\n')] = Class::Skip(Place::Anywhere);
            }
            let odd =
                usize::from(if class == Class::Skip(Place::BeforeLineFeed) { b'\r' } else { b',' });
            truth.classes[odd] = class;
            assert_eq!(inferred(&truth).classes[odd], class, "{encoding}");
        }
    }
}

#[test]
fn each_choice_of_each_step_is_recovered() {
    let groups = |encoding: Encoding| {
        let mut dialect = Dialect::strict(encoding.into(), Profile::Rfc);
        dialect.steps.pads = Pads::InGroups;
        dialect
    };
    let encodings =
        [Encoding::Base16, Encoding::Base32, Encoding::Base45, Encoding::Base64, Encoding::Z85];
    let strict = encodings.map(|encoding| Dialect::strict(encoding.into(), Profile::Rfc));
    for start in strict.into_iter().chain([groups(Encoding::Base64)]) {
        for choose in
            Steps::ALL.iter().filter(|step| (step.matters)(&start)).flat_map(|step| step.choices)
        {
            let mut truth = start.clone();
            choose(&mut truth.steps);
            assert_recovered(&truth);
        }
    }
}

#[test]
fn a_step_that_shows_only_with_a_class_is_recovered() {
    let with = |encoding: Encoding, class: Class, choose: fn(&mut Steps)| {
        let mut truth = Dialect::strict(encoding.into(), Profile::Rfc);
        truth.classes.iter_mut().filter(|it| **it == Class::Reject).for_each(|it| *it = class);
        choose(&mut truth.steps);
        assert_recovered(&truth);
    };
    let skip = Class::Skip(Place::Anywhere);
    with(Encoding::Base64, skip, |it| it.top_up = steps::TopUp::ByRawLength);
    with(Encoding::Base64, skip, |it| it.total = steps::Total::RawWholeGroups);
    with(Encoding::Base64, skip, |it| it.size = steps::Size::ByRawLength);
    with(Encoding::Base64, Class::Symbol(-1), |it| it.spill = steps::Spill::Or);
    with(Encoding::Base32, Class::Symbol(255), |it| it.spill = steps::Spill::Add);
    with(Encoding::Base16, Class::InNumber(Numeral::Junk), |it| {
        it.unparsed = steps::Unparsed::Zero
    });
}

#[test]
fn it_is_case_folding_only_if_every_letter_folds() {
    let mut truth = Dialect::strict(Encoding::Base16.into(), Profile::Rfc);
    for (value, letter) in (10..).zip(b'a'..=b'f') {
        assert_eq!(inferred(&truth).bytes_of(Departure::Case), b"");
        truth.classes[usize::from(letter)] = Class::Symbol(value);
    }
    assert_eq!(inferred(&truth).bytes_of(Departure::Case), b"abcdef");
}
