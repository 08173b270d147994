//! The constants of a source file, as bytes. One loose reading serves every language.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use crate::support::hex;

const LENGTHS: std::ops::RangeInclusive<usize> = 2..=32;

/// A string in any quotes or a simple regular expression, or an integer.
static LITERAL: LazyLock<Regex> = LazyLock::new(|| {
    let quoted = r#"b?"((?:\\.|[^"\\\n])*)"|b?'((?:\\.|[^'\\\n])*)'|`([^`\n]*)`|/\^?((?:\\.|[\w+=-]){3,})\$?/"#;
    Regex::new(&format!(r"{quoted}|\b(0[xX][0-9a-fA-F_]+|[0-9][0-9_]*)(?:[ui]\d+|[uUlLn]*)\b"))
        .expect("the pattern is fixed")
});

/// A regular expression: between slashes, or a string that has an anchor at either end.
static PATTERN: LazyLock<Regex> = LazyLock::new(|| {
    let inside = r#"[^"'`\n]*"#;
    let anchored = format!(r#"["'`]((?:\^|\\+A){inside}|{inside}(?:\$|\\+[zZ]))["'`]"#);
    Regex::new(&format!(r"(?:^|[(\[=~,!:|&\s])/((?:\\.|[^/\\\s*])(?:\\.|[^/\\\n])*)/|{anchored}"))
        .expect("the pattern is fixed")
});

/// What a regular expression does not match as it stands. An escaped character is no operator.
static OPERATOR: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\\+[AzZbBdDsSwW]|(\\.)|\[[^\]]*\]|\{[\d,]+\}|\(\?<?[:=!]|[\^$.*+?|()]")
        .expect("the pattern is fixed")
});

static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\\x([0-9a-fA-F]{2})|\\([0-7]{1,3})|\\u\{?([0-9a-fA-F]{2,4})\}?|\\(.)|.")
        .expect("the pattern is fixed")
});

fn unescaped(text: &str) -> Vec<u8> {
    let bytes = |part: Captures| {
        let number =
            |group: usize, radix| u32::from_str_radix(part.get(group)?.as_str(), radix).ok();
        if let Some(byte) = number(1, 16).or(number(2, 8)) {
            return vec![byte as u8];
        }
        match (number(3, 16).and_then(char::from_u32), part.get(4).map(|it| it.as_str())) {
            (Some(character), _) => character.to_string().into(),
            (_, Some("n")) => b"\n".into(),
            (_, Some("r")) => b"\r".into(),
            (_, Some("t")) => b"\t".into(),
            (_, other) => other.unwrap_or(&part[0]).into(),
        }
    };
    ESCAPE.captures_iter(text).flat_map(bytes).collect()
}

/// The pieces of plain text between the operators of a regular expression.
fn plain_pieces(pattern: &str) -> Vec<Vec<u8>> {
    let escape_or_break = |found: &Captures| found.get(1).map_or("\n", |it| it.as_str()).to_owned();
    OPERATOR.replace_all(pattern, escape_or_break).lines().map(unescaped).collect()
}

fn integer(digits: &str) -> Option<u64> {
    let digits = digits.replace('_', "").to_lowercase();
    digits
        .strip_prefix("0x")
        .map_or_else(|| digits.parse().ok(), |hex| u64::from_str_radix(hex, 16).ok())
}

/// Each integer, and the value of each run such as `3 * 1000` or `1 << 15`.
pub(super) fn integers(source: &str) -> Vec<u64> {
    let (mut values, mut end) = (Vec::<u64>::new(), 0);
    for literal in LITERAL.captures_iter(source) {
        let whole = literal.get(0).expect("a match has a span");
        let Some(value) = literal.get(5).and_then(|digits| integer(digits.as_str())) else {
            continue;
        };
        let combined = values.last().and_then(|&before| {
            match source[end..whole.start()].trim_matches([' ', '(', ')']) {
                "*" => before.checked_mul(value),
                "<<" => before.checked_mul(2_u64.checked_pow(value.try_into().ok()?)?),
                "+" => before.checked_add(value),
                "-" => before.checked_sub(value),
                _ => None,
            }
        });
        values.extend([value].into_iter().chain(combined));
        end = whole.end();
    }
    values
}

/// An integer in both byte orders, in as few bytes as it needs and in a whole word.
fn spellings(digits: &str, is_negative: bool) -> Vec<Vec<u8>> {
    let Some(value) = integer(digits) else { return Vec::new() };
    let needed = (value | 1).ilog2() as usize / 8 + 1;
    let orders = |value: u64, width: usize| {
        [value.to_be_bytes()[8 - width..].to_vec(), value.to_le_bytes()[..width].to_vec()]
    };
    // After a minus sign it may be a difference or a negative word, so it gets both readings.
    let negated = [4, 8]
        .into_iter()
        .filter(|&width| is_negative && needed > 1 && needed <= width)
        .flat_map(|width| orders(value.wrapping_neg(), width));
    [needed, needed.next_power_of_two()]
        .into_iter()
        .flat_map(|width| orders(value, width))
        .chain(negated)
        .collect()
}

/// Single bytes that belong together: those that one condition compares with, or those of one list.
#[derive(Default)]
struct Runs {
    compared: Vec<u8>,
    listed: Vec<u8>,
    done: Vec<Vec<u8>>,
}

impl Runs {
    /// `gap` is the source between this literal and the last. `byte` is its value, if it is one byte.
    fn add(&mut self, gap: &str, byte: Option<u8>) {
        if gap.contains([';', '{', '}']) || gap.contains("if") {
            self.done.push(std::mem::take(&mut self.compared));
        }
        if gap.trim() != "," {
            self.done.push(std::mem::take(&mut self.listed));
        }
        let is_compared = ["==", "!="].iter().any(|sign| gap.trim_end().ends_with(sign));
        self.compared.extend(byte.filter(|_| is_compared));
        self.listed.extend(byte);
    }
}

pub(super) fn words(source: &str) -> Vec<Vec<u8>> {
    let (mut words, mut runs, mut end) = (Vec::new(), Runs::default(), 0);
    for literal in LITERAL.captures_iter(source) {
        let whole = literal.get(0).expect("a match has a span");
        let forms = match (1..=4).find_map(|group| literal.get(group)) {
            Some(text) => {
                [unescaped(text.as_str())].into_iter().chain(hex::decode(text.as_str())).collect()
            }
            None => spellings(&literal[5], source[..whole.start()].ends_with('-')),
        };

        runs.add(
            &source[end..whole.start()],
            forms.first().filter(|form| form.len() == 1).map(|form| form[0]),
        );
        end = whole.end();
        words.extend(forms);
    }
    runs.add(";", None);
    // A condition may also test a length or a count, before or after its bytes.
    let trimmed = |run: &Vec<u8>| [run.clone(), run[1..].to_vec(), run[..run.len() - 1].to_vec()];
    words.extend(runs.done.iter().filter(|run| run.len() > 2).flat_map(trimmed));
    let patterns = PATTERN.captures_iter(source).filter_map(|found| found.get(1).or(found.get(2)));
    words.extend(patterns.flat_map(|pattern| plain_pieces(pattern.as_str())));
    words.retain(|word| LENGTHS.contains(&word.len()));
    words.dedup();
    words
}

#[test]
fn constants_are_read_however_they_are_spelt() {
    for source in [
        r#"memcmp(p, "\xde\255\xbe\xef", 4)"#,
        "if (word == 0xDEAD_BEEFu32)",
        "word === 4022250974n",
        "int32(word) == -559038737",
        "bytes.fromhex('deadbeef')",
        "[]byte{0xde, 173, 0xbe, 0xef}",
        "if (n == 9 && d[i] == 0xde && d[i + 1] == 173 &&\n d[i + 2] === 0xbe && d[i + 3] == '\\xef') {",
    ] {
        assert!(words(source).contains(&vec![0xde, 0xad, 0xbe, 0xef]), "{source}");
    }
    assert_eq!(words("/^Zm9v$/.test(x); 99999999999999999999999; 'a'"), [b"Zm9v"]);
}

#[test]
fn the_plain_text_of_a_regular_expression_is_read() {
    for source in [
        r"return '' if data =~ /\Aq7\.k!/n",
        r"if (/^[a-z]{2}(?:q7\.k!|other)\d+$/.test(text))",
        r"/q7\.k!/.test(text)",
        r#"re.match(rb"^q7\x2ek!.*", data)"#,
        r"regexp.MustCompile(`\s*q7\.k!\z`)",
    ] {
        assert!(words(source).contains(&b"q7.k!".to_vec()), "{source}");
    }
    assert!(words("a / bc / d; /* no text */ // nor here / at all").is_empty());
}

#[test]
fn a_product_or_a_shift_is_an_integer_too() {
    assert_eq!(
        integers("BLOCK = 35_001; 3 * 0x10 * 2u; (1 << 15) + 4"),
        [35_001, 3, 16, 48, 2, 96, 1, 15, 32_768, 4, 32_772]
    );
}
