//! A codec in C that is built twice, once for each kind of `char`.

use std::path::PathBuf;

use crate::engine::codec::{Abilities, Break, Fault, Feed, Offer, Reply, Runner, Timing};
use crate::spec::case::{Call, Case};
use crate::spec::reference::Op;
use crate::support::Result;

pub(super) struct TwoBuilds<R> {
    pub(super) first: R,
    pub(super) second: R,
    /// The kind of `char` that the second has.
    pub(super) is_signed: bool,
}

/// The cases of a feed for as long as they are for one build.
struct Stretch<'a> {
    feed: &'a mut dyn Feed,
    is_for_second: bool,
    /// The case that comes next, if it has been taken from the feed.
    next: Option<Case>,
}

fn is_for_second(case: &Case) -> bool {
    matches!(case.call, Call::Char { .. })
}

impl Feed for Stretch<'_> {
    fn next_case(&mut self) -> Option<Case> {
        if self.next.is_none() {
            self.next = self.feed.next_case();
        }
        self.next.take_if(|case| is_for_second(case) == self.is_for_second)
    }

    fn answer(&mut self, case: Case, reply: Reply) {
        self.feed.answer(case, reply);
    }

    /// The second build would mostly repeat those of the first.
    fn remark(&mut self, case: &Case, fault: Fault) {
        if !self.is_for_second {
            self.feed.remark(case, fault);
        }
    }
}

impl<R: Runner> Runner for TwoBuilds<R> {
    fn abilities(&self) -> Abilities {
        let mut abilities = self.first.abilities();
        for &op in Op::ALL {
            abilities.offers[op as usize] |=
                if self.is_signed { Offer::SignedChar } else { Offer::UnsignedChar };
        }
        abilities
    }

    fn stream(&mut self, feed: &mut dyn Feed) -> Result<Option<Break>> {
        let mut stretch = Stretch { next: feed.next_case(), feed, is_for_second: false };
        while let Some(case) = &stretch.next {
            stretch.is_for_second = is_for_second(case);
            let build = if stretch.is_for_second { &mut self.second } else { &mut self.first };
            if let Some(mut broken) = build.stream(&mut stretch)? {
                broken.unanswered.extend(stretch.next);
                return Ok(Some(broken));
            }
        }
        Ok(None)
    }

    fn reset(&mut self) {
        self.first.reset();
        self.second.reset();
    }

    fn caveats(&self) -> Vec<(&'static str, String)> {
        self.first.caveats()
    }

    fn sources(&self) -> Vec<PathBuf> {
        self.first.sources()
    }

    fn timing(&self) -> Option<Timing> {
        self.first.timing()
    }
}
