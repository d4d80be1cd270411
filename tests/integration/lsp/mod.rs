//! `coverc lsp`, as an editor speaks to it.

mod client;
mod diagnostics;
mod names;
mod session;
#[path = "../../../src/cli/lsp/uri.rs"]
#[allow(dead_code)]
mod uri;

/// The server's own module is compiled in, so that the paths of Windows are tested anywhere.
#[test]
fn uris_and_paths_go_both_ways() {
    for (uri, path, is_windows) in [
        (
            "file:///a%20b/caf%C3%A9%23%25.cover",
            "/a b/café#%.cover",
            false,
        ),
        ("file:///C:/a%20b/c.cover", r"C:\a b\c.cover", true),
        (
            "file://server/share/c.cover",
            r"\\server\share\c.cover",
            true,
        ),
    ] {
        assert_eq!(uri::decode(uri, is_windows).as_deref(), Some(path));
        assert_eq!(uri::encode(path, is_windows), uri);
    }
    assert_eq!(uri::decode("file:///c%3A/é", true).unwrap(), r"c:\é");
    assert_eq!(uri::encode(r"\\?\C:\a", true), "file:///C:/a");
    assert_eq!(uri::encode(r"\\?\UNC\server\a", true), "file://server/a");
    assert_eq!(uri::decode("untitled:Untitled-1", false), None);
    assert_eq!(uri::decode("file://", false), None);
}
