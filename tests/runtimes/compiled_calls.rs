//! One table of requests and replies, which the `calls.*.j2` of every compiled language has to give.

use crate::support::{Folder, needs};

/// The codec's input is a digit that says what it does. `--decode-size` gives 2 bytes, but for `1` the most that is
/// allowed, for `2` one more, and for `3` a refusal. `--decode-into` writes `A`, but for `4` returns a length past its
/// buffer, for `5` refuses, and for `6` writes nothing. `--encode-into` has no size, and needs one byte. `--decode-len`
/// gives twice `n`, in 32 bits with a sign.
const TABLE: &[(&str, &str)] = &[
    ("decode 30", "ok 41"),
    ("decode 30 buffer=stated", "ok 41"),
    ("decode 31", "ok 41"),
    ("decode 32", "crash the size that it states is out of all proportion to the input"),
    ("decode 33", "reject"),
    ("decode 34", "crash the length returned is larger than the buffer"),
    ("decode 35", "reject"),
    ("decode 36", "memory gives a result that depends on what the output buffer held"),
    ("encode 00", "ok 41"),
    ("encode 00 buffer=1", "ok 41"),
    ("encode 00 buffer=0", "reject"),
    ("encode 00 buffer=2000000", "ok 41"),
    ("encode 00,00", "skip"),
    // `6/2147483647`
    ("decode - len=3", "ok 362f32313437343833363437"),
    ("encode - len=3", "skip"),
];

fn assert_replies(lang: &str, [size, decode, encode, length]: [&str; 4]) {
    let requests = (1..).zip(TABLE).map(|(id, (request, _))| format!("{id} {request}\n"));
    let calls = format!(
        "--decode-size '{size}' --decode-into '{decode}' --encode-into '{encode}' --decode-len '{length}'"
    );
    let command = format!("basediff adapter -e base16 --lang {lang} {calls} <requests");
    let run = Folder::new().write("requests", String::from_iter(requests)).sh(&command);
    let replies: Vec<&str> = run.stdout.lines().skip(1).collect();
    assert_eq!(replies.len(), TABLE.len(), "{}\n{}", run.stdout, run.stderr);
    for ((id, (request, expected)), reply) in (1..).zip(TABLE).zip(replies) {
        assert!(reply.starts_with(&format!("{id} {expected}")), "{request}: {reply}");
    }
}

#[test]
fn c() {
    needs!("cc");
    assert_replies(
        "c",
        [
            "len && *text == 49 ? 1048592 : *text == 50 ? 1048593 : *text == 51 ? -1 : 2",
            "len && *text == 52 ? 3 : *text == 53 ? -1 : *text == 54 ? 1 : (*(char *)out = 65, 1)",
            "len && cap ? (*(char *)out = 65, 1) : -1",
            "(int)(2 * n)",
        ],
    );
}

#[test]
fn rust() {
    needs!("cargo", "cc");
    assert_replies(
        "rust",
        [
            "match text[0] { 49 => Some(1048592_usize), 50 => Some(1048593), 51 => None, _ => Some(2) }",
            "match text[0] { 52 => Some(3_usize), 53 => None, 54 => Some(1), _ => { out[0] = 65; Some(1) } }",
            "out.first_mut().map(|first| { *first = 65; 1_usize })",
            "2 * n as i32",
        ],
    );
}

#[test]
fn go() {
    needs!("go");
    assert_replies(
        "go",
        [
            "map[byte]int{49: 1048590, 50: 1048591, 51: -3}[text[0]] + 2",
            "func() int { if n, is := map[byte]int{52: 3, 53: -1, 54: 1}[text[0]]; is { return n }; out[0] = 65; return 1 }()",
            "func() int { if len(out) == 0 { return -1 }; out[0] = 65; return 1 }()",
            "int32(2 * n)",
        ],
    );
}

#[test]
fn java() {
    needs!("javac");
    assert_replies(
        "java --text-as bytes",
        [
            "text[0] == 49 ? 1048592 : text[0] == 50 ? 1048593 : text[0] == 51 ? -1 : 2",
            "text[0] == 52 ? 3 : text[0] == 53 ? -1 : text[0] == 54 ? 1 : (out[0] = 65) - 64",
            "out.length == 0 ? -1 : (out[0] = 65) - 64",
            "2 * n",
        ],
    );
}

#[test]
fn a_c_decoder_that_is_given_no_length_gets_no_nul() {
    needs!("cc");
    let command =
        "basediff adapter -e base16 --lang c --decode '(*(char *)out = *text, 1)' <requests";
    Folder::new()
        .write("requests", "1 decode 4100\n2 decode 41\n")
        .sh(command)
        .says("1 skip\n2 ok 41");
}
