//! Why text is not a board.

/// Text that was meant as a board and is not one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{cause}", .line.map_or(String::new(), |line| format!("line {line}: ")))]
pub struct BoardError {
    /// The line where it starts, if the text has lines.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: String,
    /// What `cause` ends by asking for, so that a program can add how its user gives that.
    pub asks_for: Option<Setting>,
}

/// What a reader of boards has to be told beside their text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    /// The width and height.
    Size,
    /// The goal.
    Goal,
}

impl BoardError {
    pub(super) fn new(cause: impl ToString) -> Self {
        Self { line: None, cause: cause.to_string(), asks_for: None }
    }

    /// `lead` runs on into the request.
    pub(super) fn asking(lead: &str, setting: Setting) -> Self {
        let name = match setting {
            Setting::Size => "size",
            Setting::Goal => "goal",
        };
        Self { asks_for: Some(setting), ..Self::new(format!("{lead} give the {name}")) }
    }

    pub(super) fn on_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }
}
