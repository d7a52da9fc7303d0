//! SARIF 2.1.0.

use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use tilewright_check::Page;
use tilewright_level::{Code, Diagnostic, printable};

const IN_A_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub(super) fn log(faults: &[Diagnostic]) -> Value {
    let rule = |&code: &Code| {
        let page = Page::of(code);
        json!({
            "id": code.name(),
            "shortDescription": {"text": plain(page.summary())},
            "help": {"text": plain(page.text())},
            "defaultConfiguration": {"level": code.severity().name()},
        })
    };
    let rules: Value = Code::ALL.iter().map(rule).collect();
    json!({
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "tilewright", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "results": faults.iter().map(result).collect::<Value>(),
        }],
    })
}

fn result(fault: &Diagnostic) -> Value {
    let at = &fault.location;
    let text =
        Vec::from_iter(super::lines_of(fault).map(|line| plain(&printable(&line)))).join("\n");
    json!({
        "ruleId": fault.code.name(),
        "ruleIndex": Code::ALL.iter().position(|&code| code == fault.code),
        "level": fault.severity.name(),
        "message": {"text": text},
        // GitHub shows nothing that lacks a line.
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri(&at.file)}, "region": {"startLine": at.line.unwrap_or(1)}}}],
        "properties": {"level": at.level, "layer": at.layer, "cell": at.cell.map(|cell| cell.to_array())},
    })
}

/// Brackets would make links, and braces placeholders.
fn plain(text: &str) -> String {
    text.replace('\\', "\\\\")
        .replace('[', "\\[")
        .replace(']', "\\]")
        .replace('{', "{{")
        .replace('}', "}}")
}

fn uri(file: &Path) -> String {
    let path = file.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let encoded = utf8_percent_encode(&path, IN_A_PATH).to_string();
    if file.is_absolute() {
        format!("file:///{}", encoded.trim_start_matches('/'))
    } else {
        encoded
    }
}
