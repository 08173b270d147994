//! What an entry of the catalogue looks for.

use crate::support::Folder;

#[test]
fn an_entry_for_gnu_does_not_run_another_program_of_that_name() {
    let folder = Folder::new();
    folder.write("bin/base64", "#!/bin/sh\necho BusyBox");
    let command = "chmod +x bin/base64; PATH=$PWD/bin:$PATH basediff audit coreutils/base64";
    folder.sh(command).exits(2).says("this entry is for GNU");
}
