//! Running the real program.
#![allow(dead_code)]

use std::{
    io::Write,
    path::Path,
    process::{Command, Stdio},
};

use serde_json::Value;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_fifteen");

pub struct Finished {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    pub fn records(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Each record's length, or else its status.
    pub fn outcomes(&self) -> String {
        let outcome =
            |record: &Value| record.get("length").unwrap_or(&record["status"]).to_string().replace('"', "");
        self.records().iter().map(outcome).collect::<Vec<_>>().join(" ")
    }
}

fn piped(mut command: Command, tables: &Path) -> Command {
    command.env("FIFTEEN_PDB_DIR", tables).env_remove("FIFTEEN_CPU");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub fn fifteen(tables: &Path, args: &[&str]) -> Command {
    let mut command = Command::new(PROGRAM);
    command.args(args);
    piped(command, tables)
}

/// A shell script in which `fifteen` is the program.
pub fn shell(tables: &Path, script: &str) -> Command {
    let mut command = Command::new("sh");
    let folder = Path::new(PROGRAM).parent().unwrap().display();
    command.args(["-c", script]).env("PATH", format!("{folder}:{}", std::env::var("PATH").unwrap()));
    piped(command, tables)
}

pub trait Run {
    fn feed(&mut self, input: impl AsRef<[u8]>) -> Finished;

    fn run(&mut self) -> Finished {
        self.feed("")
    }
}

impl Run for Command {
    fn feed(&mut self, input: impl AsRef<[u8]>) -> Finished {
        let mut child = self.spawn().unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
        // The program may rightly stop reading.
        std::thread::spawn(move || stdin.write_all(&input));
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Finished {
            code: output.status.code().unwrap_or(-1),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}
