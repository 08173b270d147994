//! Each template, against its real runtime.

use crate::support::{needs, sh, text};

/// What decoding `41` gives, as outcome and output.
fn outcome(lang: &str, decode: &str, flags: &str) -> String {
    let run = sh(&format!(
        "basediff try -e base16 41 --format json --lang {lang} {flags} --decode '{decode}'"
    ));
    let result = &run.json()["results"][0];
    let Some(actual) = result.get("actual") else {
        return format!("cannot run: {}", text(&result["problem"]));
    };
    format!("{} {}", text(&actual["outcome"]), actual["output"].as_str().unwrap_or_default())
        .trim()
        .into()
}

/// `table` has an expression, more flags, and the start of its outcome, or words of its error.
fn template(lang: &str, table: &[(&str, &str, &str)]) {
    for (decode, flags, expected) in table {
        let got = outcome(lang, decode, flags);
        assert!(
            got == *expected
                || (got.starts_with("cannot run") && expected.len() > 9 && got.contains(expected)),
            "{decode}: {got}"
        );
    }
}

/// A string keeps its BOM, and invalid UTF-8 is skipped. `length` is an expression for a list with the text's length.
fn takes_strings(lang: &str, length: &str, bom_length: &str) {
    let result = |hex: &str| {
        sh(&format!("basediff try -e base16 --hex {hex} --format json --lang {lang} --text-as str --decode '{length}'")).json()["results"][0]["actual"].clone()
    };
    assert_eq!(result("efbbbf")["output"], bom_length);
    assert!(["ff", "eda080"].iter().all(|hex| result(hex)["outcome"] == "skip"));
}

fn takes_streams(lang: &str, second_chunk: &str) {
    let run = sh(&format!(
        "basediff try -e base16 4142 --splits 1,3 --format json --lang {lang} --decode-chunks '{second_chunk}'"
    ));
    assert_eq!(run.json()["results"][0]["actual"]["output"], "3134", "{}", run.stdout);
}

#[test]
#[rustfmt::skip]
fn python() {
    needs!("python3");
    template("python", &[
        ("print(\"1 ok 00\") or os.write(1, b\"1 ok 00\\n\") and [65]", "--import 'import os; print(\"basediff 1\")'", "ok 41"),
        ("bytearray(text)", "", "ok 3431"), ("\"\\xe9\"", "", "ok e9"), ("[256, 0]", "", "crash"), ("5", "", "crash"),
        ("None", "", "reject"), ("int(\"z\")", "", "reject"), ("text[9]", "", "crash"), ("None + 1", "", "crash"),
        ("(lambda f: f(f))(lambda f: f(f))", "", "crash"),
        ("{}[1]", "--rejects KeyError", "reject"), ("int(\"z\")", "--rejects KeyError", "crash"),
        ("text", "--import 'import nowhere'", "--import: ModuleNotFoundError"), ("text +", "", "--decode: SyntaxError"),
        ("os.nothing(text)", "--import 'import os'", "has no attribute"),
    ]);
    takes_strings("python", "[len(text)]", "01");
    takes_streams("python", "b\"\".join(chunks[1:2])");
}

#[test]
#[rustfmt::skip]
fn node() {
    needs!("node");
    template("node", &[
        ("console.log(\"1 ok 00\") || [65]", "--import 'console.log(\"basediff 1\")'", "ok 41"),
        ("new Uint8Array([1, 2]).buffer", "", "ok 0102"), ("Promise.resolve(\"A\")", "", "ok 41"), ("[256, 0]", "", "crash"),
        ("Buffer.from(unescape(text))", "--import 'import { unescape } from \"node:querystring\"'", "ok 3431"),
        ("null", "", "reject"), ("JSON.parse(\"z\")", "", "reject"), ("text[9].x", "", "crash"), ("(function f() { f() })()", "", "crash"),
        ("text[9].x", "--rejects TypeError", "reject"),
        ("text.repeat(-1)", "", "crash"), ("BigInt(NaN)", "", "crash"), ("1n / 0n", "", "crash"), ("Buffer.alloc(1).readUInt32BE(0)", "", "crash"),
        ("(() => { throw new TypeError(\"Cannot convert it\") })()", "", "reject"), ("(() => { throw RangeError(\"Invalid array length\") })()", "", "reject"),
        ("text", "--import 'require(\"nowhere\")'", "Cannot find module"), ("text +", "", "SyntaxError"), ("nothing(text)", "", "is not defined"),
    ]);
    takes_strings("node", "[text.length]", "01");
    takes_streams("node", "chunks[1] ?? null");
}

#[test]
#[rustfmt::skip]
fn ruby() {
    needs!("ruby");
    template("ruby", &[
        ("puts(\"1 ok 00\") || [65]", "", "ok 41"), ("[256]", "", "crash"), ("nil", "", "reject"), ("Integer(\"z\")", "", "reject"),
        ("raise TypeError, \"no\"", "", "reject"), ("1 + nil", "", "crash"), ("begin; 1 + nil; rescue TypeError; raise; end", "", "crash"),
        ("text[9].ord", "", "crash"), ("[].fetch(1)", "--rejects IndexError", "reject"),
        ("text", "--import 'require \"nowhere\"'", "cannot load such file"), ("Nothing.decode(text)", "", "uninitialized constant"),
    ]);
    takes_strings("ruby", "[text.size]", "01");
    takes_streams("ruby", "chunks[1]");
}

#[test]
#[rustfmt::skip]
fn php() {
    needs!("php");
    template("php", &[
        ("(print \"1 ok 00\\n\") ? [65] : 0", "", "ok 41"), ("[256]", "", "crash"), ("false", "", "reject"),
        ("throw new RuntimeException()", "", "reject"), ("$text[9]", "", "crash"), ("throw new TypeError()", "--rejects TypeError", "reject"),
        ("throw new TypeError()", "", "reject"), ("strlen([])", "", "crash"),
        ("$text +", "", "ParseError"), ("nothing($text)", "", "undefined function"),
    ]);
    takes_strings("php", "[strlen($text)]", "03");
    takes_streams("php", "$chunks[1] ?? null");
}

#[test]
#[rustfmt::skip]
fn perl() {
    needs!("perl");
    template("perl", &[
        ("print \"1 ok 00\\n\"; [65]", "", "ok 41"), ("[256]", "", "crash"), ("chr 256", "", "crash"), ("undef", "", "reject"),
        ("die \"no\"", "", "reject"), ("my $x; $x->go", "", "crash"), ("die \"no\"", "--rejects Bad", "crash"),
        ("die \"Not a valid reference\"", "", "reject"), ("eval { my $x; $x->go }; die $@", "", "crash"),
        ("$text", "--import 'use Nowhere;'", "locate Nowhere.pm"), ("nothing($text)", "", "Undefined subroutine"),
    ]);
    takes_strings("perl", "[length $text]", "01");
    takes_streams("perl", "$chunks->[1]");
}

#[test]
#[rustfmt::skip]
fn rust() {
    template("rust", &[
        ("{ println!(\"1 ok 00\"); Some(vec![65u8]) }", "", "ok 41"), ("vec![256u16]", "", "crash"),
        ("Err::<String, _>(1)", "", "reject"), ("&text[9..]", "", "crash"), ("&text[9..]", "--rejects panic", "reject"),
        ("option_env!(\"RUSTC_BOOTSTRAP\").or(std::env::var(\"RUSTC_BOOTSTRAP\").ok().map(|_| \"set\"))", "--no-sanitize", "reject"),
        ("nothing(text)", "", "cannot find function `nothing`"),
    ]);
    takes_strings("rust", "vec![text.chars().count()]", "01");
    takes_streams("rust", "chunks.get(1).copied()");
}

#[test]
#[rustfmt::skip]
fn go() {
    needs!("go");
    template("go", &[
        ("func() []int { fmt.Println(\"1 ok 00\"); return []int{65} }()", "--import fmt", "ok 41"), ("[]int{256}", "", "crash"),
        ("hex.DecodeString(\"z\")", "--import encoding/hex", "reject"), ("text[:9]", "", "crash"), ("text[:9]", "--rejects panic", "reject"),
        ("nothing(text)", "", "undefined: nothing"),
    ]);
    takes_strings("go", "[]int{len(text)}", "03");
    takes_streams("go", "chunks[len(chunks)/2]");
}

#[test]
#[rustfmt::skip]
fn java() {
    needs!("javac");
    template("java", &[
        ("{ System.out.println(\"1 ok 00\"); return new int[] {65}; }", "", "ok 41"), ("new int[] {256}", "", "crash"), ("null", "", "reject"),
        ("Integer.parseInt(\"z\")", "", "reject"), ("text.substring(9)", "", "crash"), ("text.substring(9)", "--rejects IndexOutOfBoundsException", "reject"),
        ("nothing(text)", "", "cannot find symbol"),
    ]);
    takes_strings("java", "new int[] {text.length()}", "01");
    takes_streams("java", "chunks[chunks.length / 2]");
}

#[test]
#[rustfmt::skip]
fn c() {
    needs!("cc");
    template("c", &[
        ("puts(\"1 ok 00\"), memcpy(out, text, len), len", "", "ok 3431"), ("\"A\"", "", "ok 41"), ("0 - 1", "", "reject"), ("(char *)0", "", "reject"),
        ("cap + 1", "", "crash"), ("abort(), 0", "", "crash"), ("nothing(text)", "", "--decode:1"),
    ]);
}
