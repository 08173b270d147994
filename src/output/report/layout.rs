//! Fits text to the width of a terminal.

use anstyle::{AnsiColor, Style};

use crate::support::show;

/// Where the value of a labelled line begins.
const LABEL_WIDTH: usize = 12;
const NARROWEST: usize = 40;
/// The width of text in a file or a pipe.
pub(crate) const PIPE_WIDTH: usize = 120;

/// Lines that are being written for one terminal or pipe.
pub(crate) struct Layout {
    out: String,
    width: usize,
    color: bool,
}

pub(super) fn width_of(text: &str) -> usize {
    console::measure_text_width(text)
}

impl Layout {
    pub(crate) fn new(width: usize, color: bool) -> Self {
        Self { out: String::new(), width: width.max(NARROWEST), color }
    }

    pub(crate) fn finish(self) -> String {
        self.out.trim_end().to_owned() + "\n"
    }

    /// `word` in the colour that goes with `label`.
    pub(super) fn painted(&self, label: &str, word: &str) -> String {
        paint(self.color, label, word)
    }

    /// An empty line, unless there is one.
    pub(super) fn gap(&mut self) {
        if !self.out.is_empty() && !self.out.ends_with("\n\n") {
            self.out.push('\n');
        }
    }

    pub(super) fn has_room_for(&self, columns: usize) -> bool {
        columns <= self.width
    }

    /// Lines that stay whole, however long they are.
    pub(super) fn code(&mut self, first: &str, code: &str) {
        let indent = format!("\n{}", " ".repeat(width_of(first)));
        self.out += &format!("{first}{}\n", code.replace('\n', &indent));
    }

    /// Text that starts with `first`, and goes on below after `indent` spaces.
    pub(super) fn paragraph(&mut self, first: &str, indent: usize, text: &str) {
        let indent = " ".repeat(indent);
        let options = textwrap::Options::new(self.width)
            .word_splitter(textwrap::WordSplitter::NoHyphenation)
            .initial_indent(first)
            .subsequent_indent(&indent);
        for line in textwrap::wrap(text, options) {
            self.out += line.trim_end();
            self.out.push('\n');
        }
    }

    /// The same, but a line is broken inside a piece only if that is longer than any line.
    pub(super) fn pieces(&mut self, first: &str, indent: usize, pieces: &[String]) {
        let (mut start, mut line) = (first.to_owned(), String::new());
        for piece in pieces {
            if line.is_empty() {
                line.clone_from(piece);
            } else if self.has_room_for(width_of(&start) + width_of(&line) + 1 + width_of(piece)) {
                line += &format!(" {piece}");
            } else {
                self.paragraph(&start, indent, &line);
                (start, line) = (" ".repeat(indent), piece.trim_start().to_owned());
            }
        }
        self.paragraph(&start, indent, &line);
    }

    pub(super) fn labelled(&mut self, label: &str, value: &str) {
        self.paragraph(&format!("  {label:<9} "), LABEL_WIDTH, value);
    }

    /// A shell command after `first`, broken only where the shell allows it, so that it can be pasted.
    pub(super) fn command(&mut self, first: &str, command: &str) {
        let whole = format!("{first} {command}");
        if self.has_room_for(width_of(&whole)) {
            return self.code("", &whole);
        }
        let indent = " ".repeat(first.len() - first.trim_start().len() + 2);
        let mut lines = vec![first.to_owned()];
        for word in shlex::split(command).unwrap_or_default() {
            let (word, last) = (show::command(&[word]), lines.len() - 1);
            if self.has_room_for(width_of(&format!("{} {word} \\", lines[last]))) {
                lines[last] += &format!(" {word}");
            } else {
                lines[last] += " \\";
                lines.push(format!("{indent}{word}"));
            }
        }
        // A secret or a control character is spelt by a substitution, which cannot be taken apart.
        if ["$(", "$'", "\"$"].iter().any(|it| command.contains(it))
            || !lines.iter().all(|it| self.has_room_for(width_of(it)))
        {
            return self.paragraph(
                &format!("{first} "),
                indent.len(),
                "the command is long; --verbose shows it",
            );
        }
        self.code("", &lines.join("\n"));
    }

    /// Rows in columns. The last cell of a row goes on below itself, or else below the row.
    pub(crate) fn table(&mut self, rows: &[Vec<String>]) {
        for row in rows {
            let Some((last, cells)) = row.split_last() else { continue };
            let mut start = String::new();
            for (column, cell) in cells.iter().enumerate() {
                let widest = rows.iter().map(|row| width_of(&row[column])).max().unwrap_or(0);
                start += &format!("{cell}{}", " ".repeat(widest + 2 - width_of(cell)));
            }
            if width_of(&start) + width_of(last).min(NARROWEST / 2) <= self.width {
                self.paragraph(&start, width_of(&start), last);
            } else {
                self.paragraph("", 4, &row.join("  "));
            }
        }
    }
}

/// `text` in the colour that goes with `label`.
pub(crate) fn paint(color: bool, label: &str, text: &str) -> String {
    let hue = match label {
        "error" | "fail" | "stale" => AnsiColor::Red,
        "note" => AnsiColor::Yellow,
        "pass" => AnsiColor::Green,
        "incomplete" => AnsiColor::Magenta,
        _ => AnsiColor::Cyan,
    };
    let style = if color { hue.on_default().bold() } else { Style::new() };
    format!("{style}{text}{style:#}")
}
