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

    pub(super) fn finish(self) -> String {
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

    pub(super) fn fits(&self, line: &str) -> bool {
        width_of(line) <= self.width
    }

    /// One line, cut short if it has to be.
    pub(super) fn line(&mut self, line: &str) {
        self.out += &console::truncate_str(line.trim_end(), self.width, "…");
        self.out.push('\n');
    }

    /// Text that starts with `first`, and goes on below after `indent` spaces.
    pub(super) fn paragraph(&mut self, first: &str, indent: usize, text: &str) {
        let indent = " ".repeat(indent);
        let options = textwrap::Options::new(self.width)
            .word_splitter(textwrap::WordSplitter::NoHyphenation)
            .initial_indent(first)
            .subsequent_indent(&indent);
        self.out += &textwrap::fill(text, options);
        self.out.push('\n');
    }

    pub(super) fn labelled(&mut self, label: &str, value: &str) {
        self.paragraph(&format!("  {label:<9} "), LABEL_WIDTH, value);
    }

    /// A labelled line that stays whole, however long it is.
    pub(super) fn unbroken(&mut self, label: &str, value: &str) {
        self.out += &format!("  {label:<9} {value}\n");
    }

    /// A shell command, broken only where the shell allows it, so that it can be pasted.
    pub(super) fn command(&mut self, label: &str, command: &str) {
        let mut lines = vec![format!("  {label:<9} {command}")];
        if !self.fits(&lines[0]) {
            lines = vec![format!("  {label:<9}")];
            for word in shlex::split(command).unwrap_or_default() {
                let (word, last) = (show::command(&[word]), lines.len() - 1);
                if self.fits(&format!("{} {word} \\", lines[last])) {
                    lines[last] += &format!(" {word}");
                } else {
                    lines[last] += " \\";
                    lines.push(format!("    {word}"));
                }
            }
            // Control characters are spelt by a substitution, which cannot be taken apart.
            if command.contains("$(")
                || command.contains("$'")
                || !lines.iter().all(|it| self.fits(it))
            {
                return self.labelled(label, "the command is long; --verbose shows it");
            }
        }
        lines.iter().for_each(|line| self.line(line));
    }

    /// Rows in columns. The last cell of a row goes on below itself, or else below the row.
    pub(super) fn table(&mut self, rows: &[Vec<String>]) {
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

/// A plain table, with the first row as its header.
pub(crate) fn plain_table(rows: Vec<Vec<String>>) -> String {
    let mut table = comfy_table::Table::new();
    table.load_style(comfy_table::presets::NOTHING).add_rows(rows);
    for column in table.column_iter_mut() {
        column.set_padding((0, 2));
    }
    table.trim_fmt() + "\n"
}
