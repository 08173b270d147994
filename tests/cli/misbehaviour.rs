//! Shell commands that misbehave.

use crate::support::sh;

#[test]
fn a_shell_command_is_checked_before_it_is_trusted() {
    sh("basediff audit -e base64 --lang sh --decode no-such-tool")
        .exits(2)
        .says("`no-such-tool` cannot be run");
    sh("touch tool; basediff audit -e base64 --lang sh --decode ./tool")
        .exits(2)
        .says("`./tool` cannot be run");
    sh("basediff audit -e base64 --lang sh --decode 'echo bad flag >&2; exit 64'")
        .exits(2)
        .says("fails on valid input")
        .says("bad flag");
}

#[test]
fn a_shell_commands_exit_and_output_are_read_exactly() {
    let outcome = |command: &str| {
        let script = format!(
            "basediff try -e base16 zz --format json --case-timeout 500ms --lang sh --decode 'read -r t; [ \"$t\" = zz ] || exit 0; {command}'"
        );
        sh(&script).json()["results"][0]["actual"].clone()
    };
    assert_eq!(outcome("printf \" a \\n\"")["output"], "2061200a");
    assert_eq!(outcome("echo partial; exit 1")["outcome"], "reject");
    assert_eq!(outcome("kill -SEGV $$")["outcome"], "crash");
    assert_eq!(outcome("sh -c \"kill -ABRT \\$\\$\"; exit $?")["outcome"], "crash");
    assert_eq!(outcome("yes")["outcome"], "crash");
    assert_eq!(outcome("sleep 600")["outcome"], "hang");
}

#[test]
fn a_shell_command_gets_a_case_limit_and_the_report_says_so() {
    if !crate::support::has("echo | base64 -w0") {
        return;
    }
    sh("basediff audit -e base64 --lang sh --encode 'base64 -w0' --max-cases 100")
        .exits(0)
        .says("left out (--max-cases runs more)");
}
