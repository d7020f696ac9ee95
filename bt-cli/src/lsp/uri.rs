//! Between paths and `file:` URIs.

use std::path::{Path, PathBuf};

use bt_lang::include::tidy;
use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// The path of a file. Any other URI, such as that of an unsaved buffer, gives a relative one that names no file.
pub fn to_path(uri: &Uri) -> PathBuf {
    let Some(rest) = uri.0.strip_prefix("file://") else {
        return utf8_percent_encode(&uri.0, NON_ALPHANUMERIC).to_string().into();
    };
    let rest = rest.strip_prefix("localhost").filter(|path| path.starts_with('/')).unwrap_or(rest);
    let path = percent_decode_str(rest).decode_utf8_lossy();
    let path = match path.strip_prefix('/') {
        Some(from_drive) if cfg!(windows) => from_drive.to_owned(),
        Some(_) => path.into_owned(),
        None => format!("//{path}"),
    };
    tidy(Path::new(&path))
}

pub fn from_path(path: &Path) -> Uri {
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let path = utf8_percent_encode(&path, ESCAPED).to_string();
    Uri(match path.strip_prefix("//") {
        Some(from_host) => format!("file://{from_host}"),
        None => format!("file:///{}", path.trim_start_matches('/')),
    })
}
