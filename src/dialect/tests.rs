use super::model::{Axes, Class, Place};
use super::*;
use crate::codec::Outcome;
use crate::inputs::random_texts;
use crate::reference::{Encoding, Format, Profile};

fn outcome(dialect: &Dialect, text: &[u8]) -> Outcome {
    dialect.predict(text).map(|prediction| prediction.data.unwrap_or(vec![0xee; 3])).into()
}

fn inferred(truth: &Dialect) -> Dialect {
    infer(truth.format, Profile::Rfc, &mut |texts, seen| {
        seen.extend(texts.into_iter().map(|text| (text.clone(), outcome(truth, &text))))
    })
}

#[test]
fn the_strict_dialect_agrees_with_the_reference() {
    for &encoding in Encoding::ALL {
        for format in [Format::new(encoding), Format::new(encoding).no_padding().lowercase()] {
            let strict = Dialect::strict(format, Profile::Rfc);
            for text in random_texts(format, false, 1).take(3000) {
                assert_eq!(
                    outcome(&strict, &text),
                    format.decode(&text).ok().into(),
                    "{format} {:?}",
                    text.escape_ascii().to_string()
                );
            }
        }
    }
}

#[test]
fn the_probes_separate_every_pair_of_classes() {
    for &encoding in Encoding::ALL {
        let strict = Dialect::strict(encoding.into(), Profile::Rfc);
        let last = strict.format.symbols().len() as u8 - 1;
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
                .map(Class::Skip),
        );
        classes.extend(encoding.has_padding().then_some(Class::Pad));
        for class in classes {
            let mut truth = strict.clone();
            truth.classes[usize::from(b'!')] = class;
            assert_eq!(inferred(&truth).classes[usize::from(b'!')], class, "{encoding}");
        }
    }
}

#[test]
fn each_value_of_each_axis_is_recovered() {
    for encoding in [Encoding::Base16, Encoding::Base32, Encoding::Base45, Encoding::Base64] {
        for set in Axes::SETTERS.concat() {
            let mut truth = Dialect::strict(encoding.into(), Profile::Rfc);
            set(&mut truth.axes);
            let found = inferred(&truth);
            for text in random_texts(truth.format, false, 2).take(500) {
                assert_eq!(
                    outcome(&found, &text),
                    outcome(&truth, &text),
                    "{encoding} {:?} {:?}",
                    truth.axes,
                    text.escape_ascii().to_string()
                );
            }
        }
    }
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
