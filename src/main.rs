//! The `basediff` command.

fn main() -> std::process::ExitCode {
    basediff::main()
}
