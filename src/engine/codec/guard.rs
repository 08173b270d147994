//! Turns a codec's panic into an outcome.
//!
//! libFuzzer's panic hook aborts the process, and the default one prints. Both stay in place for
//! every other panic, and are passed over only while this thread is inside a codec.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe, PanicHookInfo};
use std::sync::Once;

use super::Outcome;

thread_local! {
    static INSIDE_CODEC: Cell<bool> = const { Cell::new(false) };
    static MESSAGE: Cell<String> = const { Cell::new(String::new()) };
}

pub(super) fn catching(call: impl FnOnce() -> Outcome) -> Outcome {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| match INSIDE_CODEC.get() {
            true => MESSAGE.set(describe(info)),
            false => previous(info),
        }));
    });
    let outer = INSIDE_CODEC.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(call));
    INSIDE_CODEC.set(outer);
    result.unwrap_or_else(|_| Outcome::Crash(MESSAGE.take()))
}

fn describe(info: &PanicHookInfo<'_>) -> String {
    let place = info.location().map(|at| format!(" at {}:{}", at.file(), at.line()));
    format!("panic: {}{}", info.payload_as_str().unwrap_or("no message"), place.unwrap_or_default())
}
