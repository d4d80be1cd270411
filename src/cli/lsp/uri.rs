//! `file:` URIs and paths.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~')
    .remove(b'/')
    .remove(b':');

/// `None` for a text with no file, such as `untitled:Untitled-1`.
pub fn to_path(uri: &str) -> Option<PathBuf> {
    decode(uri, cfg!(windows)).map(PathBuf::from)
}

pub fn from_path(path: &Path) -> String {
    encode(&path.to_string_lossy(), cfg!(windows))
}

pub fn decode(uri: &str, is_windows: bool) -> Option<String> {
    let (scheme, rest) = uri.split_once(':')?;
    let (host, path) = match rest.strip_prefix("//") {
        Some(rest) => rest.split_at(rest.find('/')?),
        None => ("", rest),
    };
    let path = percent_decode_str(path).decode_utf8_lossy();
    match (host, is_windows) {
        _ if !scheme.eq_ignore_ascii_case("file") => None,
        ("" | "localhost", false) => Some(path.into()),
        ("" | "localhost", true) => Some(path.trim_start_matches('/').replace('/', "\\")),
        (_, true) => Some(format!(r"\\{host}{}", path.replace('/', "\\"))),
        (_, false) => None,
    }
}

pub fn encode(path: &str, is_windows: bool) -> String {
    let mut path = path.to_owned();
    if is_windows {
        let plain = path.replace(r"\\?\UNC\", r"\\").replace(r"\\?\", "");
        path = match plain.strip_prefix(r"\\") {
            Some(shared) => shared.replace('\\', "/"),
            None => format!("/{}", plain.replace('\\', "/")),
        };
    }
    format!("file://{}", utf8_percent_encode(&path, ESCAPED))
}
