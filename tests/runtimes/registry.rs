//! Registries of a test's own, from which the real package managers install.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::Folder;

/// Serves the folder `registry` on the loopback, and returns its address. Each path that is asked for goes to `asked`.
pub(crate) fn serve(folder: &Folder) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    let (root, log) = (folder.path("registry"), folder.path("asked"));
    fs::write(&log, "").unwrap();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head: Vec<String> = BufReader::new(&stream)
                .lines()
                .map_while(Result::ok)
                .take_while(|it| !it.is_empty())
                .collect();
            let Some(path) = head.first().and_then(|line| line.split(' ').nth(1)) else { continue };
            if let Ok(mut log) = fs::OpenOptions::new().append(true).open(&log) {
                writeln!(log, "{path}").unwrap();
            }
            let (status, body) = match fs::read(root.join(&path[1..])) {
                Ok(body) => ("200 OK", body),
                Err(_) => ("404 Not Found", b"{}".to_vec()),
            };
            _ = write!(
                stream,
                "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n",
                body.len()
            );
            _ = stream.write_all(&body);
        }
    });
    address
}

/// Adds a release to the npm registry at `address/shelf`. The last one is the latest.
pub(crate) fn publish(
    folder: &Folder,
    address: &str,
    shelf: &str,
    mut manifest: Value,
    code: &str,
) {
    let [name, version] = ["name", "version"].map(|key| manifest[key].as_str().unwrap().to_owned());
    let archive = format!("{shelf}/{name}-{version}.tgz");
    folder
        .write("staged/package/package.json", manifest.to_string())
        .write("staged/package/index.js", code);
    folder
        .sh(&format!("mkdir -p registry/{shelf} && tar -C staged -czf registry/{archive} package"))
        .exits(0);
    let page = format!("registry/{shelf}/{name}");
    let mut known: Value = match Path::new(&folder.path(&page)).exists() {
        true => serde_json::from_str(&folder.read(&page)).unwrap(),
        false => json!({"name": name}),
    };
    let digest = folder.sh(&format!("sha1sum registry/{archive}")).exits(0).stdout[..40].to_owned();
    manifest["dist"] = json!({"tarball": format!("{address}/{archive}"), "shasum": digest});
    known["versions"][&version] = manifest;
    known["dist-tags"]["latest"] = version.into();
    folder.write(&page, known.to_string());
}

/// Puts a wheel with one file into the folder `shelf`. `fields` are further lines of its metadata.
pub(crate) fn wheel(
    folder: &Folder,
    shelf: &str,
    (name, version): (&str, &str),
    fields: &str,
    (file, code): (&str, &str),
) {
    let stem = format!("{}-{version}", name.replace('-', "_"));
    let staged = format!("staged/{shelf}/{stem}");
    let info = format!("{stem}.dist-info");
    folder
        .write(&format!("{staged}/{file}"), code)
        .write(
            &format!("{staged}/{info}/METADATA"),
            format!("Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{fields}"),
        )
        .write(
            &format!("{staged}/{info}/WHEEL"),
            "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        )
        .write(
            &format!("{staged}/{info}/RECORD"),
            format!("{file},,\n{info}/METADATA,,\n{info}/WHEEL,,\n{info}/RECORD,,\n"),
        );
    let archive = folder.path(&format!("{shelf}/{stem}-py3-none-any.whl"));
    folder
        .sh(&format!(
            "mkdir -p {shelf} && cd {staged} && python3 -m zipfile -c {} *",
            archive.display()
        ))
        .exits(0);
}
