//! Each template, against its real runtime.

use crate::support::{Folder, needs, sh, text};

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

/// The same for a compiled language, where one adapter serves all rows. `row` is a branch that gives `EXPR` if the
/// input's length is `N`, and `frame` the expression around all `ROWS`. The input is `N` times `1`.
fn one_adapter(lang: &str, flags: &str, [frame, row]: [&str; 2], table: &[(&str, &str)]) {
    let mut rows = String::new();
    let mut requests = String::new();
    for (number, (expression, _)) in (1..).zip(table) {
        rows += &row.replace('N', &number.to_string()).replace("EXPR", expression);
        requests += &format!("{number} decode {}\n", "31".repeat(number));
    }
    let decode = frame.replace("ROWS", &rows);
    let command =
        format!("basediff adapter -e base16 --lang {lang} {flags} --decode '{decode}' <requests");
    let run = Folder::new().write("requests", requests).sh(&command);
    let replies: Vec<&str> = run.stdout.lines().skip(1).collect();
    assert_eq!(replies.len(), table.len(), "{}\n{}", run.stdout, run.stderr);
    for ((number, (expression, expected)), reply) in (1..).zip(table).zip(replies) {
        assert!(reply.starts_with(&format!("{number} {expected}")), "{expression}: {reply}");
    }
}

/// A string keeps its BOM, invalid UTF-8 is skipped, and a stream keeps its chunks. `length` is an expression for a
/// list with the text's length.
fn takes_strings_and_streams(lang: &str, length: &str, bom_length: &str, second_chunk: &str) {
    let requests = "1 decode efbbbf\n2 decode ff\n3 decode eda080\n4 decode 34,3134,32\n";
    let calls = format!("--text-as str --decode '{length}' --decode-chunks '{second_chunk}'");
    let command = format!("basediff adapter -e base16 --lang {lang} {calls} <requests");
    let run = Folder::new().write("requests", requests).sh(&command);
    let replies: Vec<&str> = run.stdout.lines().skip(1).map(str::trim_end).collect();
    assert_eq!(
        replies,
        [&format!("1 ok {bom_length}"), "2 skip", "3 skip", "4 ok 3134"],
        "{}",
        run.stderr
    );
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
    takes_strings_and_streams("python", "[len(text)]", "01", "b\"\".join(chunks[1:2])");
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
    takes_strings_and_streams("node", "[text.length]", "01", "chunks[1] ?? null");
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
    takes_strings_and_streams("ruby", "[text.size]", "01", "chunks[1]");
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
    takes_strings_and_streams("php", "[strlen($text)]", "03", "$chunks[1] ?? null");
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
    takes_strings_and_streams("perl", "[length $text]", "01", "$chunks->[1]");
}

#[test]
#[rustfmt::skip]
fn rust() {
    one_adapter("rust", "", ["match text.len() { ROWS _ => unreachable!() }", "N => CodecResult::into_result(EXPR),"], &[
        ("{ println!(\"1 ok 00\"); Some(vec![65u8]) }", "ok 41"), ("vec![256u16]", "crash"),
        ("Err::<String, _>(1)", "reject"), ("&text[9..]", "crash"),
    ]);
    one_adapter("rust", "--rejects panic --no-sanitize", ["match text.len() { ROWS _ => unreachable!() }", "N => CodecResult::into_result(EXPR),"], &[
        ("&text[9..]", "reject"),
        ("option_env!(\"RUSTC_BOOTSTRAP\").or(std::env::var(\"RUSTC_BOOTSTRAP\").ok().map(|_| \"set\"))", "reject"),
    ]);
    template("rust", &[("nothing(text)", "", "cannot find function `nothing`")]);
    takes_strings_and_streams("rust", "vec![text.chars().count()]", "01", "chunks.get(1).copied()");
}

#[test]
#[rustfmt::skip]
fn go() {
    needs!("go");
    let switch = ["func() (interface{}, error) { switch len(text) { ROWS }; return nil, nil }()", "case N: return codecValue(EXPR); "];
    one_adapter("go", "--import fmt --import encoding/hex", switch, &[
        ("func() []int { fmt.Println(\"1 ok 00\"); return []int{65} }()", "ok 41"), ("[]int{256}", "crash"),
        ("hex.DecodeString(\"z\")", "reject"), ("text[:9999]", "crash"),
    ]);
    template("go", &[("text[:9]", "--rejects panic", "reject"), ("nothing(text)", "", "undefined: nothing")]);
    takes_strings_and_streams("go", "[]int{len(text)}", "03", "chunks[len(chunks)/2]");
}

#[test]
#[rustfmt::skip]
fn java() {
    needs!("javac");
    one_adapter("java", "", ["{ System.out.println(\"1 ok 00\"); ROWS return text; }", "if (text.length() == N) return EXPR; "], &[
        ("new int[] {65}", "ok 41"), ("new int[] {256}", "crash"), ("null", "reject"),
        ("Integer.parseInt(\"z\")", "reject"), ("text.substring(9)", "crash"),
    ]);
    template("java", &[
        ("text.substring(9)", "--rejects IndexOutOfBoundsException", "reject"), ("nothing(text)", "", "cannot find symbol"),
    ]);
    takes_strings_and_streams("java", "new int[] {text.length()}", "01", "chunks[chunks.length / 2]");
}

#[test]
#[rustfmt::skip]
fn c() {
    needs!("cc");
    one_adapter("c", "", ["{ puts(\"1 ok 00\"); ROWS return 0; }", "if (len == N) return EXPR; "], &[
        ("(memcpy(out, text, len), len)", "ok 31"), ("\"A\"", "ok 41"), ("0 - 1", "reject"), ("(char *)0", "reject"), ("cap + 1", "crash"),
    ]);
    template("c", &[("abort(), 0", "", "crash"), ("nothing(text)", "", "--decode:1")]);
}

#[test]
fn a_go_panic_has_its_site() {
    needs!("go");
    let folder = Folder::new();
    folder.write("go.mod", "module example.org/mine\n\ngo 1.18\n");
    folder.write(
        "mine.go",
        "package mine\n\nfunc Decode(text []byte) []byte {\n\treturn text[5:6]\n}\n",
    );
    let codec = r#"--lang go --import example.org/mine --decode 'mine.Decode(text)'"#;
    folder
        .sh(&format!("basediff try -e base16 41 {codec}"))
        .exits(1)
        .says(" at mine.go:4 in mine.Decode");
}
